import { agent, createApp, fact, route, rule, signal } from "systole";
import {
  checkTimestamp,
  cloudEvents,
  convert,
  github,
  hmac,
  outboundWebhook,
  sameSecret,
  standardWebhook,
  stripe,
  toHex,
  webhook,
} from "systole/webhooks";
import { z } from "zod";

export const SECRETS = {
  GITHUB_WEBHOOK_SECRET: "It's a Secret to Everybody",
  STRIPE_WEBHOOK_SECRET: "whsec_test",
  PARTNER_WEBHOOK_SECRET: "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
  CLOUDEVENTS_WEBHOOK_SECRET: "token-for-cloud-events",
  SHOP_KEY: "key-of-the-shop",
  CRM_WEBHOOK_SECRET: `whsec_${btoa("thirty-two bytes for the crm key")}`,
};

/** The event, whole, as a verifier read it. */
const Raw = signal("raw", z.looseObject({ id: z.string(), type: z.string() }));
export const Note = signal("note", z.object({ to: z.string(), text: z.string() }));
export const Heard = fact("heard", z.looseObject({}));

const raw = convert(Raw, (event) => event);

export const inbox = agent("inbox", {
  routes: [route(Raw).to("main"), route(Note).to(({ to }) => to || null)],
  rules: [
    rule("keep an event")
      .on("raw", Raw)
      .do(({ raw }, self) => self.insert(Heard, { ...raw, from: self.signal.from })),
    rule("keep a note")
      .on("note", Note)
      .do(({ note }, self) => {
        self.insert(Heard, note);
        self.emit("noted", { text: note.text });
        self.emit("unlisted");
        if (note.text === "poison") throw new Error("This note cannot be kept.");
      }),
  ],
});

const shop = webhook({
  name: "shop",
  secret: "SHOP_KEY",
  events: { note: Note },
  space: ({ attributes }) => attributes.shop,
  async verify({ headers, body, now }, secret) {
    const time = headers.get("x-time");
    checkTimestamp(time, now, 60_000);
    return sameSecret(headers.get("x-signature"), toHex(await hmac(secret, [`${time}:`, body], "SHA-512")));
  },
  read(request) {
    const { challenge, id, shop, note } = request.json();
    return challenge ? new Response(challenge) : { id, type: "note", data: note, attributes: { shop } };
  },
});

export const inbound = [
  github({ events: { "issues.labeled": Note, issues: raw, push: raw } }),
  stripe({ events: { "invoice.paid": Note, "*": raw } }),
  standardWebhook({ name: "partner", events: { note: Note, "*": raw } }),
  cloudEvents({ events: { "com.example.note": Note, "com.example": raw } }),
  shop,
];

export const outbound = outboundWebhook({ name: "crm", events: ["noted"] });

export const app = createApp({ agents: [inbox], webhooks: [...inbound, outbound] });
