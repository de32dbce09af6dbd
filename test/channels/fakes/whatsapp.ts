import { sign } from "@octokit/webhooks-methods";
import { Answer, FILE, newId, Platform } from "./platform.ts";
import { readWhatsApp } from "./readers.ts";

const NUMBER = { phone_number_id: "555", display_phone_number: "15550001111" };
const TEMPLATES = { update: "News: {{1}}", welcome: "Welcome, {{1}}!" };

export class FakeWhatsApp extends Platform {
  name = "whatsapp";
  limit = 4096;
  secrets = {
    ACCESS_TOKEN: "whatsapp-access-token",
    APP_SECRET: "whatsapp-app-secret",
    VERIFY_TOKEN: "whatsapp-verify-token",
    PHONE_NUMBER_ID: "555",
  };
  /** What was accepted outside the window, and so never shown. */
  dropped = [];
  #heardAt = new Map();

  newUser() {
    return `+44770090${newId()}`;
  }

  settings(name = this.name) {
    return {
      ...super.settings(name),
      [`${name.toUpperCase().replaceAll("-", "_")}_TEMPLATE`]: "update/en_GB",
    };
  }

  error(kind, rule) {
    const [code, details] = {
      limited: [131056, "Too many messages to the same number"],
      refused: [131026, "Message undeliverable"],
      unparsed: [100, "Invalid parameter"],
      invalid: [100, rule],
    }[kind];
    return new Answer(400, { error: { code, message: `(#${code})`, error_data: { details } } });
  }

  serve(route, body, headers) {
    this.demand(headers.authorization === `Bearer ${this.secrets.ACCESS_TOKEN}`, "Invalid access token");
    if (route === "GET /media-1") return { url: `${this.url}/download/media-1` };
    if (route === "GET /download/media-1") return FILE;
    const account = /^POST \/(\d+)\/messages$/.exec(route)?.[1];
    this.demand(account && body.messaging_product === "whatsapp", "Unknown path");
    if (body.typing_indicator) return { success: this.typing.push(body.message_id.split(":")[1]) > 0 };
    this.demand(body.recipient ? !body.to : /^\d+$/.test(body.to), "to is no phone number");
    const to = body.recipient ?? `+${body.to}`;
    const receipt = body.biz_opaque_callback_data;
    this.demand((receipt ?? "").length <= 512, "biz_opaque_callback_data is too long");
    const isOpen = this.now() - (this.#heardAt.get(to) ?? -Infinity) < 86_400_000;
    if (!isOpen && body.type !== "template") this.dropped.push({ id: newId(), to, receipt });
    else this.#show(to, body, { receipt, account });
    return { messages: [{ id: `wamid.${newId()}` }] };
  }

  #show(to, { type, text, interactive, template, ...media }, details) {
    if (template) {
      const [{ text: parameter }] = template.components[0].parameters;
      const whole = TEMPLATES[template.name].replace("{{1}}", () => parameter);
      this.demand(
        !/[\n\t]| {5}/.test(parameter) && whole.length <= 1024,
        "a parameter has a line break, or is too long",
      );
      // The parameter is put in as text, and the app then reads the whole as markup.
      return this.show(to, () => readWhatsApp(whole), {
        ...details,
        template: `${template.name}/${template.language.code}`,
      });
    }
    if (media[type]) return this.show(to, () => [], { ...details, file: media[type].link });
    const rows = interactive?.action.sections?.[0].rows;
    const elements = rows ?? interactive?.action.buttons.map(({ reply }) => reply) ?? [];
    const buttons = elements.map(({ title }) => title);
    const body = text?.body ?? interactive.body.text;
    this.demand(
      body.trim() !== "" && body.length <= (interactive ? 1024 : this.limit),
      "the body is empty or too long",
    );
    this.demand(
      buttons.length <= (rows ? 10 : 3) && new Set(buttons).size === buttons.length,
      "too many buttons, or a repeated one",
    );
    this.demand(
      buttons.every((title) => title.length <= (rows ? 24 : 20)),
      "a title is too long",
    );
    const ids = elements.map(({ id }) => id);
    this.demand(
      ids.every((id) => id && id === id.trim() && id.length <= (rows ? 200 : 256)),
      "an id is missing, too long, or has a space at its edge",
    );
    this.demand(new Set(ids).size === ids.length, "an id is repeated");
    return this.show(to, () => readWhatsApp(body), {
      ...details,
      isMarkup: true,
      buttons,
      elements,
      isList: !!rows,
    });
  }

  /** GitHub's library signs in the same way. */
  async sign(update, { secret = this.secrets.APP_SECRET } = {}) {
    const body = JSON.stringify(update);
    return { headers: { "x-hub-signature-256": await sign(secret, body) }, body };
  }

  notification(value, field = "messages") {
    const changes = [{ field, value: { messaging_product: "whatsapp", metadata: NUMBER, ...value } }];
    return { object: "whatsapp_business_account", entry: [{ id: "1", changes }] };
  }

  item(user, content) {
    this.#heardAt.set(user, this.now());
    const from = user.startsWith("+") ? { from: user.slice(1) } : { from_user_id: user };
    const type = Object.keys(content)[0];
    return {
      id: `wamid:${user}:${newId()}`,
      ...from,
      timestamp: String(Math.floor(this.now() / 1000)),
      type,
      ...content,
    };
  }

  #sent(user, content) {
    return this.notification({ messages: [this.item(user, content)] });
  }

  message(user, body) {
    return this.#sent(user, { text: { body } });
  }

  picture(user) {
    return this.#sent(user, { image: { id: "media-1", mime_type: "image/jpeg", caption: "Look" } });
  }

  edit({ entry }, body) {
    const [{ id, from }] = entry[0].changes[0].value.messages;
    return this.#sent(`+${from}`, {
      edit: { original_message_id: id, message: { type: "text", text: { body } } },
    });
  }

  press(user, { id, elements, isList }, title) {
    const type = isList ? "list_reply" : "button_reply";
    const choice = elements.find((element) => element.title === title);
    return this.#sent(user, { interactive: { type, [type]: choice }, context: { id: `wamid.${id}` } });
  }

  oldPress(user, title) {
    return this.press(user, { id: newId(), elements: [{ id: title, title }] }, title);
  }

  /** Unless the sender gave a template's button a payload, that is its label. */
  templatePress(user, text) {
    return this.#sent(user, { button: { payload: text, text }, context: { id: `wamid.${newId()}` } });
  }

  /** What a person writes in a group that the business's number is in. */
  amongOthers(user, body) {
    return this.#sent(user, { text: { body }, group_id: "Y2FwaV9ncm91cA" });
  }

  receipt({ id, receipt }, status) {
    const errors = status === "failed" ? [{ code: 131047, title: "Re-engagement message" }] : undefined;
    return this.notification({
      statuses: [{ id: `wamid.${id}`, status, errors, biz_opaque_callback_data: receipt }],
    });
  }

  own() {
    return this.message(`+${NUMBER.display_phone_number}`, "I am a bot");
  }

  unknown() {
    return this.#sent(this.newUser(), { reaction: { emoji: "👍" } });
  }
}
