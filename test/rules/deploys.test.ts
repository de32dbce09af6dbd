import { fact, rule, signal } from "systole";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { saying, start } from "./harness.ts";

const HOUR = 3_600_000;
const Shape = z.object({ name: z.string(), team: z.string(), at: z.number() });
const User = fact("user", Shape, { key: "name" });
const everyUser = (name, options = {}, type = User) => rule(name, options).match("user", type);
const itsName = saying(({ user }) => user.name);

/** An agent that holds Ana and Bo, who are in one team. */
async function withUsers(rules, options = {}, type = User) {
  const started = start(rules, { facts: [type], ...options });
  await started.act((self) =>
    ["ana", "bo"].map((name) => self.insert(type, { name, team: "red", at: self.now })),
  );
  return started;
}

describe("rules across a deploy", () => {
  test("at Created every rule is new, even one that skips what exists", async () => {
    const { act } = start([rule("empty", { skipExisting: true }).not(User).do(saying("nobody"))]);
    expect(await act()).toEqual(["nobody"]);
  });

  test("a new rule sees existing facts once, at the next wake", async () => {
    const { act, deploy, subject, world } = await withUsers([]);
    await world.advance("1h");
    deploy([everyUser("greet").do(itsName)]);
    await world.advance("1d");
    expect(subject.said).toEqual([]);
    expect(await act((self) => self.say("signal"))).toEqual(["bo", "ana", "signal"]);
    world.redeploy();
    expect(await act()).toEqual([]);
  });

  test("skipExisting leaves out what already holds", async () => {
    const { act, deploy } = await withUsers([]);
    deploy([everyUser("greet", { skipExisting: true }).do(itsName)]);
    expect(await act((self) => self.insert(User, { name: "cy", team: "red", at: 0 }))).toEqual(["cy"]);
  });

  test.each([
    [{ formerly: "greet" }, []],
    [{ formerly: ["hail", "greet"] }, []],
    [{}, ["bo", "ana"]],
  ])("a rule renamed and edited with %j says %j", async (options, said) => {
    const { act, deploy } = await withUsers([everyUser("greet").do(itsName)]);
    deploy([rule("welcome", options).match("user", User, { team: "red" }).do(itsName)]);
    expect(await act()).toEqual(said);
  });

  test("an edited rule treats what already holds as fired", async () => {
    const { act, deploy } = await withUsers([
      rule("greet").match("user", User, { team: "blue" }).do(itsName),
    ]);
    deploy([everyUser("greet").do(itsName)]);
    expect(await act((self) => self.insert(User, { name: "cy", team: "red", at: 0 }))).toEqual(["cy"]);
  });

  test("a new rule that fails becomes a dead letter, and the others run", async () => {
    const { act, deploy, subject } = await withUsers([]);
    const broken = everyUser("broken").do(() => {
      throw new Error("no");
    });
    deploy([broken, everyUser("greet").do(itsName)]);
    expect(await act()).toEqual(["bo", "ana"]);
    expect(await subject.deadLetters()).toMatchObject([{ error: { code: "rule_failed" } }]);
  });
});

describe("due times across a deploy", () => {
  const nudge = (length, name = "nudge", options = {}) =>
    everyUser(name, options)
      .after(length, ({ user }) => user.at)
      .do(({ user }, self) => self.say(`${(self.now - user.at) / HOUR}h`));

  test.each([
    ["shortened", nudge("3h"), "3h"],
    ["shortened to an instant that has passed since the last cycle", nudge("1h"), "1h"],
    ["lengthened", nudge("20h"), "20h"],
    ["renamed", nudge("10h", "prod", { formerly: "nudge" }), "10h"],
  ])("a duration that is %s fires once, at its new time", async (_, edited, when) => {
    const { act, deploy, subject, world } = await withUsers([nudge("10h")]);
    await world.advance("2h");
    deploy([edited]);
    await act();
    await world.advance("2d");
    expect(subject.said).toEqual([when, when]);
  });

  test("a removed rule leaves no wake behind", async () => {
    const { act, deploy, subject } = await withUsers([nudge("10h")]);
    deploy([]);
    await act();
    expect((await subject.status()).nextWake).toBeNull();
  });

  test.each([
    ["added", undefined, 2, 0],
    ["lengthened", 1, 9, 2],
    ["removed", 1, undefined, 2],
  ])("an expiry that is %s applies to stored facts", async (_, before, after, left) => {
    const lasting = (hours) =>
      fact("user", Shape, { key: "name", expires: hours && (({ at }) => at + hours * HOUR) });
    const { act, deploy, subject, world } = await withUsers([], {}, lasting(before));
    deploy([], { facts: [lasting(after)] });
    await act();
    await world.advance("5h");
    expect(await subject.facts(User)).toHaveLength(left);
  });
});

describe("derived facts across a deploy", () => {
  const Label = fact("label", z.object({ text: z.string() }));
  const label = (field, name = "label") =>
    everyUser(name).derive(Label, ({ user }) => ({ text: user[field] }));
  const labelled = rule("labelled")
    .match("label", Label)
    .do(saying(({ label }) => label.text));

  test("are recomputed, and rules see the change", async () => {
    const { act, deploy, subject } = await withUsers([label("name"), labelled]);
    deploy([label("team"), labelled]);
    expect(await act()).toEqual(["red"]);
    expect(await subject.facts(Label)).toEqual([{ text: "red" }]);
  });

  test("keep their identity when only their rule's name changes", async () => {
    const { act, deploy, rows } = await withUsers([label("name"), labelled]);
    const before = await rows(Label);
    deploy([label("name", "tag"), labelled]);
    expect(await act()).toEqual([]);
    expect(await rows(Label)).toEqual(before);
  });

  test("go with their rule, and rules see them go", async () => {
    const bare = rule("bare").match("user", User, { name: "ana" }).not(Label).do(saying("bare"));
    const { act, deploy, subject } = await withUsers([label("name"), bare]);
    deploy([bare]);
    expect(await act()).toEqual(["bare"]);
    expect(await subject.facts(Label)).toEqual([]);
  });

  test("go when the code no longer knows their type", async () => {
    const { act, deploy, subject } = await withUsers([label("name")]);
    deploy([]);
    await act();
    expect(await subject.facts(Label)).toEqual([]);
  });

  test("take the place of facts that were inserted before their type was derived", async () => {
    const { act, deploy, subject } = await withUsers([]);
    await act((self) => ["red", "stale"].map((text) => self.insert(Label, { text })));
    deploy([label("team")]);
    await act();
    expect(await subject.facts(Label)).toEqual([{ text: "red" }]);
  });

  test("take a new shape without migrate", async () => {
    const Sized = fact("label", z.object({ size: z.number() }));
    const { act, deploy, rows } = await withUsers([label("name")]);
    const before = await rows(Label);
    deploy([everyUser("label").derive(Sized, ({ user }) => ({ size: user.name.length }))]);
    await act();
    expect(before).toHaveLength(2);
    expect(await rows(Sized)).toEqual(
      before.map((row) => ({ ...row, data: { size: row.data.text.length } })),
    );
  });
});

describe("keys across a deploy", () => {
  test("a changed key finds and replaces stored facts", async () => {
    const Member = fact("user", Shape, { key: ["team", "name"] });
    const { act, deploy, subject } = await withUsers([]);
    deploy([], { facts: [Member] });
    await act((self) => ["red", "blue"].map((team) => self.insert(Member, { name: "ana", team, at: 1 })));
    expect((await subject.facts(Member)).map(({ name, team, at }) => [name, team, at === 1])).toEqual([
      ["ana", "red", true],
      ["bo", "red", false],
      ["ana", "blue", true],
    ]);
  });

  test("a key whose value migrate changes is found by the new value", async () => {
    const Shouted = fact("user", Shape.extend({ name: z.string().uppercase() }), {
      key: "name",
      migrate: (stored) => ({ ...stored, name: stored.name.toUpperCase() }),
    });
    const { act, deploy } = await withUsers([]);
    deploy([], { facts: [Shouted] });
    expect(await act((self) => self.say(`${self.find(Shouted, { name: "ANA" })?.team}`))).toEqual(["red"]);
  });

  test("a key that stored facts share is a clear error, until a deploy tells them apart", async () => {
    const ByTeam = fact("user", Shape, { key: "team" });
    const { act, deploy } = await withUsers([]);
    deploy([], { facts: [ByTeam] });
    for (const equal of [{ team: "red" }, {}]) {
      await expect(act((self) => self.all(ByTeam, equal))).rejects.toMatchObject({
        code: "stored_data_rejected",
        message: expect.stringContaining('Several stored facts "user" have the key ["red"]'),
      });
    }
    deploy([], { facts: [User] });
    expect(await act((self) => self.say(`${self.all(User).length}`))).toEqual(["2"]);
  });
});

describe("schemas across a deploy", () => {
  const userWith = (age, options = {}) => fact("user", Shape.extend({ age }), { key: "name", ...options });
  const ages = (type) => (self) => self.say(`${self.all(type).map(({ age }) => age)}`);

  test.each([
    ["a default", userWith(z.number().default(7)), "7,7"],
    ["migrate", userWith(z.number(), { migrate: (old) => ({ ...old, age: old.name.length }) }), "3,2"],
  ])("%s fills a new field", async (_, Aged, expected) => {
    const { act, deploy } = await withUsers([]);
    deploy([], { facts: [Aged] });
    expect(await act(ages(Aged))).toEqual([expected]);
  });

  test("with neither, the error names the type and the fix, and nothing is dropped", async () => {
    const [Strict, Mended] = [userWith(z.number()), userWith(z.number().default(7))];
    const { act, deploy, rows } = await withUsers([]);
    const before = await rows(User);
    deploy([], { facts: [Strict] });
    await expect(act(ages(Strict))).rejects.toMatchObject({
      code: "stored_data_rejected",
      message: expect.stringMatching(/fact "user" cannot be read, and has been kept.*age.*default.*migrate/),
    });
    expect(await rows(User)).toEqual(before);
    deploy([], { facts: [Mended] });
    expect(await act(ages(Mended))).toEqual(["7,7"]);
  });

  test("a rejected type does not hold up the rest of the deploy, and is keyed once it is mended", async () => {
    const options = { key: ["name", "age"], expires: () => undefined };
    const [Strict, Mended] = [userWith(z.number(), options), userWith(z.number().default(7), options)];
    const Ready = fact("ready", z.object({}));
    const Other = fact("other", z.object({}));
    const rules = [
      rule("ready")
        .not(Other)
        .derive(Ready, () => ({})),
      rule("hello").match("ready", Ready).do(saying("hello")),
    ];
    const { act, deploy } = await withUsers([]);
    deploy(rules, { facts: [Strict] });
    expect(await act()).toEqual(["hello"]);
    deploy(rules, { facts: [Mended] });
    expect(await act((self) => self.say(`${self.find(Mended, { name: "bo", age: 7 })?.team}`))).toEqual([
      "red",
    ]);
  });

  describe("a delayed signal", () => {
    const hearing = (type) =>
      rule("hear")
        .on("call", type)
        .do(saying(({ call }) => `${call.tone}`));
    async function delayedInto(type) {
      const Old = signal("call", z.object({}));
      const started = start([hearing(Old)]);
      await started.act((self) => self.schedule(Old, {}, { after: "1h" }));
      started.deploy([hearing(type)]);
      await started.world.advance("2h");
      return started;
    }
    const Strict = z.object({ tone: z.string() });
    const Lenient = signal("call", z.object({ tone: z.string().default("soft") }));

    test.each([
      ["a default", Lenient],
      ["migrate", signal("call", Strict, { migrate: () => ({ tone: "soft" }) })],
    ])("is read through %s", async (_, type) => {
      expect((await delayedInto(type)).subject.said).toEqual(["soft"]);
    });

    test("that is rejected waits as a dead letter, and can be retried", async () => {
      const { subject, deploy, world } = await delayedInto(signal("call", Strict));
      const letters = await subject.deadLetters();
      expect(letters).toMatchObject([{ error: { code: "stored_data_rejected" } }]);
      deploy([hearing(Lenient)]);
      await subject.request("POST", `/dead-letters/${letters[0].id}/retry`);
      await world.advance("1s");
      expect(subject.said).toEqual(["soft"]);
    });
  });
});
