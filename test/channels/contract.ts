// What every channel does, on any host. `start` gives the host, and `fake` plays the platform.
import { expect, test } from "vitest";
import { bytesOf } from "./app.ts";
import { FILE } from "./fakes/platform.ts";
import { shownBy } from "./fakes/readers.ts";

export function channelContract(fake, start) {
  const pathOf = (user, type = "friend", channel = fake.name) =>
    `/v1/agents/${type}/${encodeURIComponent(fake.idOf(user, channel))}`;

  /** A person who has written once, and been answered. */
  async function met() {
    const host = await start();
    const user = fake.newUser();
    const hello = fake.message(user, "Hello");
    expect((await host.post(fake, hello)).status).toBe(200);
    await host.until(() => expect(fake.textsTo(user)).toEqual(["You said: Hello"]));
    const noted = async (type) =>
      (await host.request("GET", `${pathOf(user)}/events?limit=1000`)).items
        .filter((event) => event.type === type)
        .map(({ data }) => data);
    /** Gives the parts that the person is shown. */
    async function say(data) {
      const before = fake.shownTo(user).length;
      for (const one of [data, { text: "End" }])
        await host.request("POST", `${pathOf(user)}/signals`, { type: "say", data: one });
      await host.until(() => expect(fake.textsTo(user).slice(before).at(-1)).toBe("End"));
      return fake.shownTo(user).slice(before, -1);
    }
    return { ...host, user, hello, noted, say };
  }

  test("a message is answered once, however often it is delivered", async () => {
    const { post, until, user, hello, noted } = await met();
    const repeats = await Promise.all([post(fake, hello), post(fake, hello)]);
    expect(repeats.map(({ status }) => status)).toEqual([200, 200]);
    await post(fake, fake.message(user, "Zoë 你好 👋"));
    await until(() => expect(fake.textsTo(user)).toEqual(["You said: Hello", "You said: Zoë 你好 👋"]));
    expect(await noted("heard")).toMatchObject([
      { text: "Hello", user: fake.idOf(user), contact: { channel: fake.name, recipient: user } },
      {},
    ]);
  });

  test("a wrong or missing signature is 401, and makes no agent", async () => {
    const { post, fetch, request } = await start();
    const user = fake.newUser();
    const update = fake.message(user, "Hello");
    const { body } = await fake.sign(update);
    const wrong = await post(fake, update, { secret: "another-secret" });
    const missing = await fetch(`/channels/${fake.name}`, { method: "POST", body });
    expect([wrong.status, missing.status]).toEqual([401, 401]);
    expect(await wrong.json()).toMatchObject({ code: "unauthorized" });
    await expect(request("GET", pathOf(user))).rejects.toThrow("There is no agent");
  });

  test("booking completes, with a wrong answer and a button on the way", async () => {
    const { post, until, request } = await start();
    const [user, channel] = [fake.newUser(), `${fake.name}-booking`];
    async function answered(update) {
      const count = fake.shownTo(user).length;
      await post(fake, update, { channel });
      await until(() => expect(fake.shownTo(user)).toHaveLength(count + 1));
      // A question counts as shown once the platform's answer is back, which no person could outrun but a test can.
      const jobs = `${pathOf(user, "booking", channel)}/jobs`;
      await until(async () => expect((await request("GET", jobs)).items).toEqual([]));
      return fake.shownTo(user).at(-1);
    }
    const write = (text) => answered(fake.message(user, text));
    expect((await write("Hi")).text).toBe("What name is the table for?");
    expect((await write("Ana")).text).toBe("How many guests?");
    expect((await write("20")).text).toBe("It can be at most 12. How many guests?");
    const question = await write("2");
    expect(question.text).toContain("A table for 2, under the name Ana.");
    expect((await answered(fake.press(user, question, "Yes"))).text).toBe("Booked. See you soon, Ana!");
    const session = encodeURIComponent(`${channel}::${user}:`);
    const { items } = await request("GET", `${pathOf(user, "booking", channel)}/sessions/${session}/turns`);
    expect(items.at(-1)).toMatchObject({ text: "Yes", result: { name: "Ana", guests: 2 } });
  });

  test("Markdown arrives in the platform's markup, and pings nobody", async () => {
    const { say } = await met();
    const text =
      "**Bold**, _slanted_, `a < b` and [a link](https://example.com/?a=1&b=2).\n\n- <b>1 & 2</b>\n- @everyone @here <!channel> <@U1> [you](tg://user?id=1)";
    for (const buttons of [undefined, ["OK"]]) {
      const [shown, ...others] = await say({ text, buttons });
      expect(others).toEqual([]);
      expect(shown.pings).toBe(false);
      expect(shown.text).toMatch(
        /^Bold, slanted, a < b and a link.*\n\n. <b>1 & 2<\/b>\n. @everyone @here <!channel> <@U1> \[you\]\(tg:\/\/user\?id=1\)/,
      );
      expect(shown.runs.find(({ link }) => link)?.link ?? shown.text).toContain(
        "https://example.com/?a=1&b=2",
      );
      const styled = ["bold", "italic", "code"].map((style) => shownBy(shown.runs, style));
      expect(styled).toEqual(fake.name === "twilio" ? ["", "", ""] : ["Bold", "slanted", "a < b"]);
    }
  });

  test("long text comes in parts, in order, with its buttons on the last", async () => {
    const { say, post, until, noted, user } = await met();
    const words = Array.from({ length: 1500 }, (_, n) => `word${n}`);
    const parts = await say({ text: words.join(" "), buttons: ["Red", "Green"] });
    expect(parts.length).toBeLessThanOrEqual(Math.ceil(words.join(" ").length / fake.limit) + 1);
    expect(parts.flatMap(({ text }) => text.split(/\s+/)).slice(0, words.length)).toEqual(words);
    expect(parts.slice(0, -1).flatMap(({ buttons }) => buttons)).toEqual([]);
    await post(fake, fake.press(user, parts.at(-1), "Green"));
    await until(async () => expect((await noted("heard")).at(-1).text).toBe("Green"));
  });

  test("a received file is an attachment, which a task can download", async () => {
    const { post, until, user, noted, world } = await met();
    await post(fake, fake.picture(user));
    // Where a platform does not mark albums, each picture waits to see whether more follow.
    await world?.advance("2s");
    await until(async () => expect(await noted("read")).toMatchObject([{ result: FILE }]));
    const heard = (await noted("heard")).at(-1);
    expect(heard).toMatchObject({ text: "Look", attachments: [{ kind: "image" }] });
    for (const secret of Object.values(fake.secrets).filter((value) => value.length > 12))
      expect(JSON.stringify(heard)).not.toContain(secret);
    await until(() => expect(fake.textsTo(user).at(-1)).toBe("You said: Look"));
    expect(heard.attachments).toMatchObject([
      { file: expect.any(String), mediaType: "image/gif", size: FILE.length },
    ]);
  });

  test("files are sent before their text", async () => {
    const { say } = await met();
    const attachments = ["image", "file"].map((kind) => ({
      kind,
      url: `https://example.com/${kind}_1_.bin?a=1&b=2`,
    }));
    const shown = (await say({ text: "Here", attachments })).flatMap(
      ({ file, text }) => file ?? text.split("\n\n"),
    );
    expect(shown).toEqual([...attachments.map(({ url }) => url), "Here"]);
  });

  test("a stored file arrives byte for byte, as an upload or by a link", async () => {
    const { request, until, fetch, user } = await met();
    const data = { mediaType: "application/pdf", name: "menu.pdf", size: 700 };
    await request("POST", `${pathOf(user)}/signals`, { type: "give", data });
    await until(() => expect(fake.textsTo(user).slice(1)).toEqual(["", "Here"]));
    const { upload, file } = fake.shownTo(user)[1];
    if (fake.name !== "twilio") expect(upload.name).toBe("menu.pdf");
    const bytes =
      upload?.bytes ?? (await (await fetch(file.slice(new URL(file).origin.length))).arrayBuffer());
    expect(new Uint8Array(bytes)).toEqual(bytesOf(700));
  });

  if (fake.reaction)
    test("a reaction reaches the rules with its message, and gets no answer", async () => {
      const { post, until, user, noted, say } = await met();
      await say({ text: "Later" });
      const emoji = fake.name === "slack" ? ":+1:" : "👍";
      const reaction = fake.reaction(user, fake.shownTo(user)[0], emoji);
      for (const update of [reaction, reaction]) await post(fake, update);
      const quoted = { text: "You said: Hello", byAgent: true };
      await until(async () =>
        expect(await noted("reacted")).toMatchObject([
          { emoji, removed: false, quoted, user: fake.idOf(user) },
        ]),
      );
      await say({ text: "Last" });
      expect(fake.textsTo(user).slice(1)).toEqual(["Later", "End", "Last", "End"]);
    });

  if (fake.name === "twilio")
    test("nothing is sent between STOP and START", async () => {
      const { post, until, request, user, noted } = await met();
      await post(fake, fake.message(user, "STOP"));
      await request("POST", `${pathOf(user)}/signals`, { type: "say", data: { text: "An offer" } });
      await until(async () =>
        expect(await noted("undelivered")).toMatchObject([
          { text: "An offer", error: { code: "opted_out" } },
        ]),
      );
      await post(fake, fake.message(user, "START"));
      await until(() => expect(fake.textsTo(user)).toEqual(["You said: Hello", "You said: START"]));
      expect(fake.blocked).not.toContain(user);
    });

  test("a refused message is a dead letter without secrets, which rules hear of and nothing waits behind", async () => {
    const { say, user, noted, request, until } = await met();
    fake.trouble(user, "refused");
    expect(await say({ text: "Lost", data: { n: 1 } })).toEqual([]);
    const { items } = await request("GET", `${pathOf(user)}/dead-letters`);
    expect(items).toMatchObject([{ kind: "message", error: { code: "refused" } }]);
    for (const secret of Object.values(fake.secrets).filter((value) => value.length > 12))
      expect(JSON.stringify(items)).not.toContain(secret);
    await until(async () =>
      expect(await noted("undelivered")).toMatchObject([
        { text: "Lost", data: { n: 1 }, error: items[0].error },
      ]),
    );
  });
}
