import type { Env } from "../../shared/base/env.ts";
import { badDefinition } from "../../shared/base/errors.ts";
import { hmac, toHex } from "../../shared/base/signatures.ts";
import { sameSecret } from "../../shared/base/text.ts";
import { withListedButtons } from "../../shared/channels/choices.ts";
import type { Channel, ChannelContext, OutgoingMessage, SendContext } from "../../shared/define/channel.ts";
import { type Attachment, type Contact, type Template, TemplateSchema } from "../../shared/define/message.ts";
import { type ChannelOptions, canonicalPhone, jsonIn, setUp } from "./adapter.ts";
import { WHATSAPP, WHATSAPP_PARAMETER } from "./markup/dialects.ts";
import { partsOf, withLinkedFiles } from "./parts.ts";
import {
  type Api,
  callApi,
  checkOwnUrl,
  fetchFile,
  formOf,
  PlatformError,
  verdictOn,
} from "./platform-api.ts";
import { readWhatsApp } from "./whatsapp-updates.ts";

export interface WhatsAppOptions extends ChannelOptions {
  /**
   * An approved template with one parameter. A message is sent inside it when the 24-hour reply window has closed. By
   * default it is the one that `WHATSAPP_TEMPLATE` names, as "name/language".
   */
  readonly template?: Omit<Template, "parameters">;
  /** The label of the button that opens a list of more than three choices. "Options" by default. */
  readonly listLabel?: string;
}

interface Answer {
  id?: string;
  url?: string;
  messages?: Array<{ id?: string }>;
  error?: { code?: number; message?: string; error_data?: { details?: string } };
}

const API: Api<Answer> = {
  platform: "WhatsApp",
  refusalIn: ({ error }) => error && { code: error.code, detail: error.error_data?.details ?? error.message },
};

/** The error codes that are worth a retry. The status is not enough to tell, since throttling can come as a 400. */
const TRANSIENT_CODES: unknown[] = [1, 2, 4, 80007, 130429, 131000, 131016, 131056, 131057, 133004];
const TOO_FAST_FOR_PERSON = 131056;
/**
 * WhatsApp allows free text for a day after the person's last message. Five minutes are left as a margin for sending.
 */
const REPLY_WINDOW_MS = 86_100_000;
/** A template holds 1,024 characters, its own text included. */
const MAX_TEMPLATE_TEXT = 800;
const MAX_RECEIPT_LENGTH = 512;
/** Only these domains are sent the token when a file is fetched. */
const DOMAINS = ["fbsbx.com", "fbcdn.net", "facebook.com", "whatsapp.net"];
/** The types of file that WhatsApp takes. */
const UPLOADABLE =
  /^(image\/(jpeg|png)|audio\/(aac|amr|mpeg|mp4|ogg)|video\/(mp4|3gpp)|text\/plain|application\/(pdf|msword|vnd\.ms-(excel|powerpoint)|vnd\.openxmlformats-officedocument\.\w+\.(document|sheet|presentation)))(;|$)/;

/** A larger image is sent as a document. */
const MAX_IMAGE_BYTES = 5_000_000;

const isAttachable = ({ file, mediaType = "" }: Attachment): boolean =>
  file === undefined || UPLOADABLE.test(mediaType);

function interactiveOf(
  text: string,
  labels: readonly string[],
  ids: readonly string[],
  button: string,
): object {
  const choices = labels.map((title, position) => ({ id: ids[position], title }));
  return labels.length <= 3 && labels.every((label) => label.length <= 20)
    ? {
        type: "button",
        body: { text },
        action: { buttons: choices.map((reply) => ({ type: "reply", reply })) },
      }
    : { type: "list", body: { text }, action: { button, sections: [{ rows: choices }] } };
}

function templateOf({ name, language, parameters = [] }: Template): object {
  // A parameter may hold no line break, tab or run of spaces.
  const body = parameters.map((text) => ({ type: "text", text: text.replace(/\s+/g, " ") }));
  return {
    name,
    language: { code: language },
    components: body.length > 0 ? [{ type: "body", parameters: body }] : undefined,
  };
}

const mediaOf = (kind: Attachment["kind"], source: object, filename: string | undefined): object =>
  kind === "file" ? { type: "document", document: { ...source, filename } } : { type: kind, [kind]: source };

function contentOf(
  { text, markup = text, buttons, buttonIds = [], template, attachments: [file] = [] }: OutgoingMessage,
  listLabel: string,
): object {
  if (template) return { type: "template", template: templateOf(template) };
  if (file) return mediaOf(file.kind, { link: file.url }, file.name);
  if (buttons)
    return { type: "interactive", interactive: interactiveOf(markup, buttons, buttonIds, listLabel) };
  return { type: "text", text: { body: markup } };
}

/** Wraps a message in a template, as its one parameter. Files become links, and buttons become a list. */
function inTemplate(message: OutgoingMessage, template: Template): OutgoingMessage[] {
  const listed = withListedButtons(withLinkedFiles(message));
  return partsOf(listed, WHATSAPP_PARAMETER, { text: MAX_TEMPLATE_TEXT }).map((part) => ({
    ...part,
    template: { ...template, parameters: [part.markup ?? part.text] },
  }));
}

/**
 * Connects an agent to a number on the WhatsApp Cloud API, at `/channels/whatsapp`. It needs the settings
 * `WHATSAPP_ACCESS_TOKEN`, `WHATSAPP_APP_SECRET`, `WHATSAPP_VERIFY_TOKEN` and `WHATSAPP_PHONE_NUMBER_ID`.
 *
 * @example
 * const channel = whatsapp({ agent: guide, template: { name: "reminder", language: "en_US" } });
 * const app = createApp({ agents: [guide], channels: [channel] });
 */
export function whatsapp(options: WhatsAppOptions): Channel {
  const { base, read, apiUrl } = setUp(
    {
      name: "whatsapp",
      secrets: ["ACCESS_TOKEN", "APP_SECRET", "VERIFY_TOKEN", "PHONE_NUMBER_ID"],
      apiUrl: "https://graph.facebook.com/v25.0",
      options: ["template", "listLabel"],
    },
    options,
  );
  const { listLabel = "Options" } = options;
  if (options.template && !TemplateSchema.safeParse(options.template).success)
    badDefinition('Write a WhatsApp template as { name: "reminder", language: "en_US" }.');
  if (!/^.{1,20}$/.test(listLabel)) badDefinition("WhatsApp's listLabel holds 1 to 20 characters.");
  const credentials = ({ env }: ChannelContext): Record<string, string> => ({
    authorization: `Bearer ${read(env, "ACCESS_TOKEN")}`,
  });
  function call({ account }: Contact, path: string, body: object, context: ChannelContext): Promise<Answer> {
    const url = `${apiUrl(context.env)}/${encodeURIComponent(account ?? read(context.env, "PHONE_NUMBER_ID"))}/${path}`;
    return callApi(API, url, { body, headers: credentials(context) }, context);
  }
  const post = (to: Contact, body: object, context: ChannelContext): Promise<Answer> =>
    call(to, "messages", { messaging_product: "whatsapp", ...body }, context);
  async function upload(to: Contact, attachment: Attachment, context: SendContext): Promise<object> {
    const file = context.readFile(attachment);
    const { id } = await call(
      to,
      "media",
      formOf({ messaging_product: "whatsapp", type: file.type, file }),
      context,
    );
    const isTooLarge = attachment.kind === "image" && file.size > MAX_IMAGE_BYTES;
    return mediaOf(isTooLarge ? "file" : attachment.kind, { id }, file.name);
  }
  function wrapperTemplateIn(env: Env): Template | undefined {
    const [name, language = "en_US"] = read(env, "TEMPLATE").split("/");
    return options.template ?? (name ? { name, language } : undefined);
  }

  return {
    ...base,
    buttons: { count: 10, length: 24 },
    window: REPLY_WINDOW_MS,
    canonical: canonicalPhone,
    stableIds: true,
    quotesById: true,
    async verify({ method, url, headers, body }, { env }) {
      if (method === "GET")
        return sameSecret(new URL(url).searchParams.get("hub.verify_token"), read(env, "VERIFY_TOKEN"));
      return sameSecret(
        headers.get("x-hub-signature-256"),
        `sha256=${toHex(await hmac(read(env, "APP_SECRET"), [body]))}`,
      );
    },
    parse(request, { env }) {
      if (request.method !== "GET")
        return { updates: readWhatsApp(jsonIn(request), read(env, "PHONE_NUMBER_ID")) };
      const challenge = new URL(request.url).searchParams.get("hub.challenge") ?? "";
      return { updates: [], answer: new Response(challenge, { headers: { "content-type": "text/plain" } }) };
    },
    render(message, { env, windowOpen }) {
      if (!windowOpen && message.template) return [{ ...message, attachments: undefined }];
      const wrapper = windowOpen ? undefined : wrapperTemplateIn(env);
      // Without a template the text is sent anyway. The window may in fact be open, if the person has written to
      // another agent.
      return wrapper
        ? inTemplate(message, wrapper)
        : partsOf(withLinkedFiles(message, isAttachable), WHATSAPP, { text: 4096, withButtons: 1024 });
    },
    async send(part, context) {
      const { recipient } = part.to;
      // Without the plus sign, WhatsApp may put the business's own country code before the number.
      const to = /^\+?\d+$/.test(recipient) ? { to: recipient } : { recipient };
      const [file] = part.attachments ?? [];
      const content =
        file?.file === undefined ? contentOf(part, listLabel) : await upload(part.to, file, context);
      const biz_opaque_callback_data = context.expectReceipt(MAX_RECEIPT_LENGTH);
      const { messages } = await post(part.to, { ...to, ...content, biz_opaque_callback_data }, context);
      context.noteId(messages?.[0]?.id);
    },
    classify(error) {
      if (!(error instanceof PlatformError)) return undefined;
      return error.code === TOO_FAST_FOR_PERSON
        ? { retryAfter: 6000 }
        : verdictOn(error, TRANSIENT_CODES.includes(error.code));
    },
    typing: {
      every: 20_000,
      show: (to, { id }, context) =>
        post(to, { status: "read", message_id: id, typing_indicator: { type: "text" } }, context),
    },
    async download(id, context) {
      const headers = credentials(context);
      const { url } = await callApi(
        API,
        `${apiUrl(context.env)}/${encodeURIComponent(id)}`,
        { headers },
        context,
      );
      return fetchFile(
        API.platform,
        checkOwnUrl(API.platform, url, apiUrl(context.env), DOMAINS),
        headers,
        context,
      );
    },
  };
}
