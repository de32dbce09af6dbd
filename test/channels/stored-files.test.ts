// An agent sends a file that is kept in its storage, and fetches one with a platform's token.
import { agent, createApp, Message, rule } from "systole";
import { twilio as twilioChannel } from "systole/channels";
import { describe, expect, test } from "vitest";
import { bytesOf, Give, Say } from "./app.ts";
import { metOn, noted, PUBLIC_URL, simulated, useFakes } from "./hosts.ts";

const fakes = useFakes();
const { telegram, slack, whatsapp, twilio } = fakes;

const PDF = { mediaType: "application/pdf", name: "menu.pdf", size: 300 };

const linkIn = ({ file, text }) => file ?? /https?:\/\/\S+/.exec(text)?.[0];

test.for([
  ["telegram", "image/png", 300, "photo"],
  ["telegram", "image/svg+xml", 300, "document"],
  ["telegram", "audio/mpeg", 300, "audio"],
  ["telegram", "image/png", 300, "document", "panorama.png"],
  ["whatsapp", "image/jpeg", 300, "image"],
  ["whatsapp", "image/jpeg", 5_300_000, "document"],
  ["whatsapp", "text/plain", 300, "document"],
])("%s uploads %s of %i bytes as a %s", async ([channel, mediaType, size, way, name]) => {
  const { friend, later } = await metOn(fakes, fakes[channel]);
  await friend.send(Give, { mediaType, size, name });
  expect(later().map(({ way, upload, text }) => text || [way, upload.bytes.length])).toEqual([
    [way, size],
    "Here",
  ]);
});

test.for([
  ["whatsapp", "text/csv", 300],
  ["whatsapp", "image/webp", 300],
  ["twilio", "application/zip", 300],
  ["twilio", "application/pdf", 700_000],
])(
  "%s does not take %s of %i bytes, so a link to it goes in the text",
  async ([channel, mediaType, size]) => {
    const { friend, later, fetch } = await metOn(fakes, fakes[channel]);
    await friend.send(Give, { mediaType, size });
    expect(later()).toMatchObject([{ text: expect.stringMatching(/^https:\S+\n\nHere$/) }]);
    const response = await fetch(linkIn(later()[0]));
    expect(Buffer.from(await response.arrayBuffer()).equals(bytesOf(size))).toBe(true);
  },
);

test("outside WhatsApp's window, the template carries a link", async () => {
  const { world, friend, later, fetch } = await metOn(fakes, whatsapp);
  await world.advance("2d");
  await friend.send(Give, PDF);
  expect(later()).toMatchObject([{ template: "update/en_GB" }]);
  expect((await fetch(linkIn(later()[0]))).status).toBe(200);
});

test.for(["telegram", "slack", "discord"])("%s uploads to the group that is named", async (channel) => {
  const fake = fakes[channel];
  const { friend, user, later } = await metOn(fakes, fake);
  const thread = fake.newGroup();
  await friend.send(Give, { ...PDF, to: { channel, recipient: user, thread } });
  expect(fake.shownTo(thread)).toMatchObject([{ upload: { name: "menu.pdf" } }, { text: "Here" }]);
  expect(later()).toEqual([]);
});

test("an upload is tried again after a crash, and is not repeated for the text that follows it", async () => {
  const { world, friend, user, later } = await metOn(fakes, telegram);
  telegram.trouble(user, "down", null, "down");
  await friend.send(Give, PDF);
  world.crash();
  await world.advance("1h");
  expect(later()).toMatchObject([{ upload: { name: "menu.pdf" } }, { text: "Here" }]);
});

test("a file that has expired by the time it can be sent is a dead letter", async () => {
  const { world, friend, user, later } = await metOn(fakes, telegram);
  telegram.trouble(user, "limited");
  await friend.send(Give, { ...PDF, keep: "2s" });
  await world.advance("1h");
  expect(later()).toEqual([]);
  expect(await friend.deadLetters()).toMatchObject([
    { error: { detail: expect.stringContaining("expired") } },
  ]);
});

test("an agent cannot send another agent's file", async () => {
  const { world, friend } = await metOn(fakes, telegram);
  await friend.send(Give, PDF);
  const { attachments } = noted(friend, "message").at(-1);
  const [other, recipient] = [world.agent("friend/other"), telegram.newUser()];
  await other.send(Say, { text: "Look", attachments, to: { channel: "telegram", recipient } });
  expect(telegram.shownTo(recipient)).toEqual([]);
  expect(await other.deadLetters()).toMatchObject([{ error: { code: "not_found" } }]);
});

describe("a link", () => {
  async function linked(file = {}) {
    const host = await metOn(fakes, twilio);
    await host.friend.send(Give, { ...PDF, keep: "30d", ...file });
    const link = linkIn(host.later()[0]);
    return { ...host, link, status: async (url = link) => (await host.fetch(url)).status };
  }

  test("answers Twilio's HEAD and GET with the type, and is never shown as a page", async () => {
    const { link, fetch } = await linked({ mediaType: "text/html", name: 'Menü "x".html' });
    expect(link).toContain(`${PUBLIC_URL}/files/`);
    for (const method of ["HEAD", "GET"])
      expect(Object.fromEntries((await fetch(link, { method })).headers)).toMatchObject({
        "content-type": "text/html",
        "content-disposition": expect.stringMatching(/^attachment; filename="Men_ _x_.html"/),
        "x-content-type-options": "nosniff",
      });
  });

  test("lasts a week", async () => {
    const { world, status } = await linked();
    await world.advance("167h");
    expect(await status()).toBe(200);
    await world.advance("1h");
    expect(await status()).toBe(401);
  });

  test("opens nothing once it is changed, and is no link to audio", async () => {
    const { link, status } = await linked();
    const [claim, signature] = link.split("/").at(-1).split("?");
    const longer = { ...JSON.parse(Buffer.from(claim, "base64url")), expires: 9e12 };
    const forged = `${Buffer.from(JSON.stringify(longer)).toString("base64url")}?${signature}`;
    for (const path of [`/files/${forged}`, `/files/${claim}`, "/files/.", `/audio/${claim}?${signature}`])
      expect([401, 404]).toContain(await status(path));
  });

  test("is of no use to a reader of logs, which keep only its path", async () => {
    const { link, status } = await linked();
    const { pathname, search } = new URL(link);
    expect([await status(pathname), await status(pathname + search)]).toEqual([401, 200]);
  });

  test("ends when its agent is deleted", async () => {
    const { friend, status } = await linked();
    await friend.delete();
    expect(await status()).toBe(404);
  });

  test("in an answer needs no setting, since the message shows where the app is", async () => {
    const clerk = agent("clerk", {
      rules: [
        rule("answer with a file")
          .on("message", Message)
          .do((_, self) => {
            self.say("Here", { attachments: [self.saveFile("%PDF", { mediaType: "application/pdf" })] });
            self.consume();
          }),
      ],
    });
    const app = createApp({ agents: [clerk], channels: [twilioChannel({ agent: clerk })] });
    const { post, fetch } = simulated(fakes, { app, env: { SYSTOLE_PUBLIC_URL: "" } });
    const user = twilio.newUser();
    await post(twilio, twilio.message(user, "The menu, please"));
    const link = linkIn(twilio.shownTo(user)[0]);
    expect([new URL(link).origin, await (await fetch(link)).text()]).toEqual([
      "http://simulator.test",
      "%PDF",
    ]);
  });

  test("that cannot be made is a dead letter, which names the setting and can be retried", async () => {
    const { world, friend, later } = await metOn(fakes, twilio, { env: { SYSTOLE_PUBLIC_URL: "" } });
    await friend.send(Give, PDF);
    const [letter] = await friend.deadLetters();
    expect(letter.error.detail).toContain("SYSTOLE_PUBLIC_URL");
    world.redeploy(undefined, { SYSTOLE_PUBLIC_URL: `${PUBLIC_URL}/` });
    await friend.request("POST", `/dead-letters/${encodeURIComponent(letter.id)}/retry`);
    expect(later()).toMatchObject([
      { file: expect.stringContaining(`${PUBLIC_URL}/files/`) },
      { text: "Here" },
    ]);
  });
});

describe("a download", () => {
  test.for([
    ["whatsapp", "media-elsewhere"],
    ["slack", "FELSEWHERE"],
  ])("from %s is not fetched from a host that is not the platform's", async ([channel, id]) => {
    const { request } = simulated(fakes);
    await expect(request("GET", `/v1/channels/${channel}/files/${id}`)).rejects.toThrow(
      "no address of its own",
    );
    expect(fakes[channel].lastRequest.route).toMatch(/files\.info|media-elsewhere/);
  });

  test("does not take Slack's sign-in page for the file", async () => {
    const { request } = simulated(fakes);
    await expect(request("GET", `/v1/channels/${slack.name}/files/FDENIED`)).rejects.toThrow("files:read");
  });
});
