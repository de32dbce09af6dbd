// The part of every channel's contract that needs a virtual clock, crashes or counts.
import { expect, test } from "vitest";
import { Say } from "./app.ts";
import { RETRY_AFTER } from "./fakes/platform.ts";
import { noted } from "./hosts.ts";

export function timedContract(fake, start) {
  async function met() {
    const host = start();
    const user = fake.newUser();
    const hello = fake.message(user, "Hello");
    await host.post(fake, hello);
    return {
      ...host,
      user,
      hello,
      friend: host.friendOf(fake, user),
      later: () => fake.textsTo(user).slice(1),
    };
  }
  const threeParts = ["a", "b", "c"].map((letter) => letter.repeat(fake.limit - 10));

  test("what is refused or ignored wakes no agent", async () => {
    const { world, post } = start();
    const user = fake.newUser();
    const statusOf = async (update, options) => (await post(fake, update, options)).status;
    expect([await statusOf(fake.unknown()), await statusOf(fake.own(user))]).toEqual([200, 200]);
    expect(await statusOf(fake.message(user, "Hello"), { secret: "wrong" })).toBe(401);
    if (fake.name === "slack" || fake.name === "discord") {
      for (const offset of [-301_000, 301_000])
        expect(await statusOf(fake.message(user, "Hello"), { at: world.now + offset })).toBe(401);
    }
    expect(Object.values(world.counts).filter(Boolean)).toEqual([]);
    expect(world.errors).toEqual([]);
  });

  test("without any one of its secrets the channel is closed", async () => {
    for (const ending of Object.keys(fake.secrets)) {
      const name = `${fake.name.toUpperCase()}_${ending}`;
      const { world, post } = start({ env: { [name]: " " } });
      const response = await post(fake, fake.message(fake.newUser(), "Hello"));
      expect([response.status, (await response.json()).detail]).toEqual([503, expect.stringContaining(name)]);
      expect(world.counts.commits).toBe(0);
    }
  });

  test("the webhook is answered before a slow model, and the person sees typing meanwhile", async () => {
    const { world, post, user, later, friend } = await met();
    await friend.send(Say, { text: "Ready?", buttons: ["Go"] });
    expect(fake.typing).not.toContain(user);
    world.model.script({ text: "At last", after: "50s" });
    const before = world.now;
    expect((await post(fake, fake.press(user, fake.shownTo(user).at(-1), "Go"))).status).toBe(200);
    expect([world.now, later().length]).toEqual([before, 1]);
    await world.advance("50s");
    expect(later().at(-1)).toBe("At last");
    const shown = () => fake.typing.filter((place) => place === user).length;
    expect(shown()).toBe({ telegram: 12, slack: 1, discord: 6, whatsapp: 3, twilio: 0 }[fake.name]);
    const count = shown();
    await world.advance("1h");
    expect([shown(), (await friend.status()).nextWake]).toEqual([count, null]);
  });

  test("a nudge reaches the person two days later", async () => {
    const { world, friend, later } = await met();
    await friend.send(Say, { text: "Still there?", after: "2d" });
    await world.advance("2d");
    expect(later()).toEqual([fake.name === "whatsapp" ? "News: Still there?" : "Still there?"]);
  });

  test("an agent writes first to someone who has never written", async () => {
    const { world } = start();
    const user = fake.newUser();
    const template = { name: "welcome", language: "en_GB", parameters: ["Ana"] };
    const to = { channel: fake.name, recipient: user.replace("+44", "0044 ") };
    await world.agent("friend/desk").send(Say, { text: "Welcome, Ana!", to, template });
    expect(fake.textsTo(user)).toEqual(["Welcome, Ana!"]);
  });

  test("a rate limit is waited out, and no part that has arrived is sent again", async () => {
    const { world, friend, user, later } = await met();
    fake.trouble(user, null, "limited", null, "down");
    await friend.send(Say, { text: threeParts.join("\n\n") });
    await friend.send(Say, { text: "Next" });
    expect(later()).toEqual(threeParts.slice(0, 1));
    world.crash();
    await world.advance(RETRY_AFTER * 1000 + 1000);
    expect(later()).toEqual([...threeParts, "Next"]);
  });

  test("a dead letter that is retried goes on from the part that was refused", async () => {
    const { friend, user, later } = await met();
    fake.trouble(user, null, "refused");
    await friend.send(Say, { text: threeParts.join("\n\n") });
    const [{ id }] = await friend.deadLetters();
    await friend.request("POST", `/dead-letters/${id}/retry`);
    expect([later(), await friend.deadLetters()]).toEqual([threeParts, []]);
  });

  test("a message expires unsent, on time, and the next one goes", async () => {
    const { world, friend, user, later } = await met();
    fake.trouble(user, ...Array(100).fill("down"));
    await friend.send(Say, { text: "The taxi is here", expires: "10m" });
    await world.advance(599_999);
    await friend.send(Say, { text: "Did you catch it?" });
    expect(noted(friend, "undelivered")).toEqual([]);
    await world.advance(1);
    expect(noted(friend, "undelivered")).toMatchObject([
      { text: "The taxi is here", error: { code: "expired" } },
    ]);
    fake.trouble(user);
    await world.advance("1m");
    expect([later(), await friend.deadLetters(), noted(friend, "message.expired").length]).toEqual([
      ["Did you catch it?"],
      [],
      1,
    ]);
  });

  test("rules hear once that a message was delivered", async () => {
    const { post, friend, user } = await met();
    await friend.send(Say, { text: threeParts.join("\n\n"), data: "long" });
    const delivered = () => noted(friend, "delivered").filter(({ data }) => data === "long");
    if (fake.receipt) {
      const parts = fake.shownTo(user).slice(1);
      for (const part of parts) await post(fake, fake.receipt(part, "sent"));
      expect(delivered()).toEqual([]);
      for (const part of [...parts, ...parts]) await post(fake, fake.receipt(part, "delivered"));
    }
    expect(delivered()).toMatchObject([
      { to: { channel: fake.name, recipient: user }, text: threeParts.join("\n\n") },
    ]);
  });

  test.runIf(fake.receipt)(
    "parts that fail after they were accepted are one dead letter, and only they are sent again",
    async () => {
      const { post, friend, user, later } = await met();
      await friend.send(Say, { text: threeParts.join("\n\n") });
      const [first, second, third] = fake.shownTo(user).slice(1);
      for (const [part, status] of [
        [second, "failed"],
        [first, "failed"],
        [first, "failed"],
        [third, "delivered"],
      ])
        await post(fake, fake.receipt(part, status));
      expect([noted(friend, "undelivered").length, noted(friend, "delivered").length]).toEqual([1, 0]);
      const [letter, ...others] = await friend.deadLetters();
      expect([letter.error.detail, others]).toEqual([expect.stringMatching(/131047|30003/), []]);
      await friend.request("POST", `/dead-letters/${letter.id}/retry`);
      expect(later()).toEqual([...threeParts, ...threeParts.slice(0, 2)]);
    },
  );

  test("choices that the platform cannot show are numbered, and a number picks one once", async () => {
    const { post, friend, user, later } = await met();
    const buttons = Array.from({ length: 101 }, (_, n) => `*seat* ${n + 1}`);
    await friend.send(Say, { text: "Which?", buttons });
    expect(later().join("\n")).toBe(
      `Which?\n\n${buttons.map((label, n) => `${n + 1}. ${label}`).join("\n")}`,
    );
    for (const text of [" ７ ", "7"]) await post(fake, fake.message(user, text));
    expect(noted(friend, "heard").map(({ text }) => text)).toEqual(["Hello", "*seat* 7", "7"]);
  });

  test.runIf(fake.edit)("rules hear an edit once, and it gets no second answer", async () => {
    const { post, friend, hello, later } = await met();
    const edit = fake.edit(hello, "Hello there");
    for (const update of [edit, edit]) expect((await post(fake, update)).status).toBe(200);
    expect(noted(friend, "edited")).toMatchObject([
      { text: "Hello there", source: { id: noted(friend, "heard")[0].source.id } },
    ]);
    expect(later()).toEqual([]);
  });

  test.runIf(fake.inGroup)(
    "in a group it answers when it is addressed, in the thread, and never nudges there",
    async () => {
      const { world, post, friendOf } = start();
      const user = fake.newUser();
      if (fake.name !== "discord")
        await post(fake, fake.inGroup(user, "Among ourselves", { mention: false }).update);
      expect(world.counts.commits).toBe(0);
      const { update, place } = fake.inGroup(user, "Hello", { mention: true });
      await post(fake, update);
      await friendOf(fake, user).send(Say, { text: "Well?", after: "1d" });
      await world.advance("1d");
      expect([fake.textsTo(place), fake.textsTo(user)]).toEqual([["You said: Hello"], []]);
    },
  );

  test("when the model fails the person is told so, and not why", async () => {
    const { world, post, user, later, friend } = await met();
    world.model.otherwise = new Error("The provider's secret reason");
    await post(fake, fake.message(user, "Again"));
    await world.advance("5m");
    expect(later()).toEqual(["Sorry, something went wrong on my side. Please try again."]);
    expect(await friend.deadLetters()).toMatchObject([{ kind: "chat" }]);
  });
}
