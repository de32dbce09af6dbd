import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { startWorkerd } from "../support/workerd.ts";
import { SECRETS } from "./app.ts";
import { SENDERS, startReceiver } from "./senders.ts";

let receiver, server;

beforeAll(async () => {
  receiver = await startReceiver();
  server = await startWorkerd("test/webhooks/worker.ts", {
    settings: { ...SECRETS, CRM_WEBHOOK_URL: receiver.url },
  });
});
afterAll(() => Promise.all([server?.stop(), receiver.stop()]));

test("each sender's webhook comes in once, and goes out signed, in order, and never to a redirect", async () => {
  receiver.answers.push([307, { location: `${receiver.url}/elsewhere` }], 500);
  for (const [text, { send }] of Object.entries(SENDERS)) {
    const request = await send({ note: { to: "ana", text }, id: "1", now: Date.now() });
    for (let i = 0; i < 2; i++) expect((await server.fetch(...request)).status).toBe(200);
  }
  expect((await server.agent("inbox/ana").facts("heard")).map(({ text }) => text)).toEqual(
    Object.keys(SENDERS),
  );
  await eventually(() =>
    expect(receiver.texts()).toEqual(["github", "stripe", "stripe", "partner", "cloudevents"]),
  );
  for (const { path, body, headers } of receiver.requests) {
    expect(path).toBe("/hook");
    expect(new Webhook(SECRETS.CRM_WEBHOOK_SECRET).verify(body, headers).agent).toBe("inbox/ana");
  }
});
