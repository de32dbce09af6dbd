import { createApp } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { booking } from "../../examples/booking.ts";
import { OUTDATED, setUp } from "./harness.ts";

const account = async (chat) => ({
  copy: await chat.confirm("copy", "A copy of your data?"),
  erase: await chat.confirm("erase", "Delete your account?"),
});

describe("a press", () => {
  test.for(["in turn", "at once", "during a pause", "around a crash"])(
    "twice %s answers one question",
    async (how) => {
      const { world, desk, send, press, heard } = setUp(account);
      const first = await send("hi");
      if (how === "during a pause") await desk.request("POST", "/pause");
      if (how === "at once") await Promise.all([press(first, "Yes"), press(first, "Yes")]);
      else {
        await press(first, "Yes");
        if (how === "around a crash") world.crash();
        await press(first, "Yes");
      }
      await desk.request("POST", "/resume");
      await world.advance("1s");
      expect(desk.said.toSorted()).toEqual(["A copy of your data?", "Delete your account?", OUTDATED]);
      expect(heard.map(({ text }) => text)).toEqual(["hi", "Yes"]);
      const second = desk.events.findLast(({ data }) => data.buttons).data;
      expect((await press(second, "No")).result).toEqual({ copy: true, erase: false });
    },
  );

  test("under the same words in an earlier round, or an earlier run, answers nothing", async () => {
    const { send, press } = setUp(async (chat) => [
      await chat.confirm("more", "More?"),
      await chat.confirm("more", "More?"),
    ]);
    const first = await send("hi");
    const second = await press(first, "Yes");
    expect((await press(first, "Yes")).reply).toBe(OUTDATED);
    expect((await press(second, "No")).result).toEqual([true, false]);
    await send("again");
    expect((await press(first, "Yes")).reply).toBe(OUTDATED);
  });

  test.for(["a typed answer", "a timeout", "a stop"])(
    "after %s answers nothing, and starts nothing",
    async (end) => {
      const { world, desk, send, press } = setUp((chat) => chat.confirm("sure", "Sure?", { timeout: "1h" }));
      const question = await send("hi");
      await (end === "a timeout" ? world.advance("1h") : send(end === "a stop" ? "stop" : "no"));
      expect((await press(question, "Yes")).reply).toBe(OUTDATED);
      expect((await desk.request("GET", "/sessions/ana")).flows).toEqual([]);
    },
  );

  test("by another user answers nothing, and leaves the button to its person", async () => {
    const { send, press } = setUp((chat) => chat.confirm("sure", "Sure?"));
    const question = await send("hi");
    expect((await press(question, "Yes", { user: "bo" })).reply).toBe(OUTDATED);
    expect((await press(question, "Yes")).result).toBe(true);
  });

  test("still works after other lines, for weeks, and after the agent's storage is lost", async () => {
    const { world, send, press, say } = setUp((chat) => chat.confirm("sure", "Sure?"));
    const question = await send("hi");
    await say("Did you sleep well?", { buttons: ["Yes", "No"] });
    await world.advance("40d");
    world.wipeObjects();
    expect((await press(question, "Yes")).result).toBe(true);
  });

  test("tells a rule its message and its value, once", async () => {
    const { press, say, send, heard, desk } = setUp(undefined);
    const remind = (dose) =>
      say(`Take ${dose}`, { buttons: [{ label: "Taken", value: { dose } }, "Skip"], data: dose });
    const [red, blue, green] = [await remind("red"), await remind("blue"), await remind("green")];
    await send("taken");
    await press(red, "Taken");
    await press(blue, "Skip");
    for (const old of [red, blue, green]) expect((await press(old, "Taken")).reply).toBe(OUTDATED);
    expect(heard.map(({ press }) => press)).toEqual([
      {
        question: green.question,
        text: "Take green",
        data: "green",
        label: "Taken",
        value: { dose: "green" },
      },
      { question: red.question, text: "Take red", data: "red", label: "Taken", value: { dose: "red" } },
      { question: blue.question, text: "Take blue", data: "blue", label: "Skip", value: "Skip" },
    ]);
    expect(JSON.stringify([desk.events, await desk.request("GET", "/sessions/ana/turns")])).not.toContain(
      "dose",
    );
  });

  async function stillWork(count, value) {
    const { press, say } = setUp(undefined);
    const shown = [];
    for (let n = 0; n < count; n++) shown.push(await say("Pill", { buttons: [{ label: "Taken", value }] }));
    return [(await press(shown[0], "Taken")).reply, (await press(shown[1], "Taken")).reply];
  }

  test("outlasts 99 newer messages with buttons", async () => {
    expect(await stillWork(101, 1)).toEqual([OUTDATED, "A reply."]);
  });

  test("outlasts only a few messages with large values", async () => {
    expect(await stillWork(5, "x".repeat(32_000))).toEqual([OUTDATED, "A reply."]);
  });

  test("of a button for everyone counts once for each person", async () => {
    const { press, say, heard } = setUp(undefined);
    const poll = await say("Pizza?", { buttons: ["In"], to: "everyone" });
    for (const user of ["ana", "bo", "ana"]) await press(poll, "In", { user });
    expect(heard.map(({ user, press }) => [user, press.value])).toEqual([
      ["ana", "In"],
      ["bo", "In"],
    ]);
  });

  test("gives a flow the button's value, as does its typed label", async () => {
    const buttons = [
      { label: "A few", value: 3 },
      { label: "Many", value: 30 },
    ];
    const { send, press } = setUp(async (chat) => [
      await chat.ask("a", "How many?", z.int(), { buttons }),
      await chat.ask("b", "And then?", z.int(), { buttons }),
      await chat.confirm("c", "Go?", { buttons: [{ label: "Cancel", value: false }] }),
    ]);
    await press(await send("hi"), "Many");
    expect((await press(await send("a few"), "Cancel")).result).toEqual([30, 3, false]);
  });

  test("is refused if the question has no such label, as are two values for one label", async () => {
    const { send, press, say } = setUp(account);
    await expect(press(await send("hi"), "Perhaps")).rejects.toThrow(/no button "Perhaps".*"Yes", "No"/);
    const buttons = [1, 2].map((value) => ({ label: "Taken", value }));
    await expect(say("Which?", { buttons })).rejects.toThrow("its own label");
  });
});

describe("a typed answer", () => {
  test.for([
    ["a statement", "Your parcel has left.", {}],
    ["a question", "Did you take your pill?", {}],
    ["buttons", "Pill time", { buttons: ["Yes", "No"] }],
    ["a line to everyone", "We close at six.", { to: "everyone" }],
  ])("is no yes to a confirm after %s, and the question is put again", async ([, text, extras]) => {
    const { world, send, say, heard } = setUp((chat) => chat.confirm("sure", "Charge your card?"));
    await send("hi");
    await say(text, extras);
    world.evict();
    expect(await send("yes")).toMatchObject({ reply: "Charge your card?", result: null });
    expect(heard.at(-1).text).toBe("yes");
    expect((await send("yes")).result).toBe(true);
  });

  test("may be a no after a statement, but not after another question", async () => {
    const { send, say } = setUp(account);
    await send("hi");
    await say("Your parcel has left.");
    expect((await send("no")).reply).toBe("Delete your account?");
    await say("Did it arrive?");
    expect(await send("no")).toMatchObject({ reply: "Delete your account?", result: null });
  });

  test("belongs to the latest question, which a statement or a web address is not", async () => {
    const { send, say } = setUp(async (chat) => [
      await chat.ask("name", "Name?"),
      await chat.ask("guests", "Guests?", z.int()),
    ]);
    await send("hi");
    await say("Track it at https://example.com/?parcel=1");
    expect((await send("Ana")).reply).toBe("Guests?");
    await say("How many minutes did you run?");
    expect((await send("30")).reply).toBe("Guests?");
    expect((await send("4")).result).toEqual(["Ana", 4]);
  });

  test("is judged by what was last when it arrived, not when a pause lets it be heard", async () => {
    const { world, desk, send } = setUp(account);
    await send("hi");
    await desk.request("POST", "/pause");
    await desk.request("POST", "/signals", { type: "say", data: { text: "Did you take your pill?" } });
    await send("yes");
    await desk.request("POST", "/resume");
    await world.advance("1s");
    expect(desk.said.slice(1)).toEqual(["Did you take your pill?", "Delete your account?"]);
  });
});

describe("a message that came before a question", () => {
  test.for([false, true])("does not answer it (with a crash: %s)", async (crash) => {
    const charged = [];
    const { world, desk, send, heard } = setUp(async (chat) => {
      await chat.generate("quote", "Work out the price");
      if (await chat.confirm("sure", "Charge your card?")) await chat.step("charge", () => charged.push(1));
    });
    world.model.otherwise = { text: "Five", after: "10s" };
    const turns = [send("hi"), world.sleep("2s").then(() => send("ok"))].map((turn) => turn.catch(() => {}));
    await world.advance("5s");
    if (crash) world.crash();
    await world.advance("1m");
    await Promise.all(turns);
    expect([desk.said, charged, heard.map(({ text }) => text)]).toEqual([
      ["Charge your card?"],
      [],
      ["hi", "ok"],
    ]);
    expect((await desk.request("GET", "/sessions/ana/turns")).items.at(-1)).toMatchObject({
      text: "ok",
      status: "done",
    });
    await send("ok");
    expect(charged).toEqual([1]);
  });

  test("books no table at a paused booking", async () => {
    const world = simulate(createApp({ agents: [booking] }));
    const bistro = world.agent("booking/bistro");
    await bistro.chat("Hello", { user: "bo" });
    await bistro.request("POST", "/pause");
    for (const text of ["Hello", "Is anybody there?", "2", "ok"]) await bistro.chat(text, { user: "ana" });
    for (const text of ["Bo", "3"]) await bistro.chat(text, { user: "bo" });
    await bistro.request("POST", "/resume");
    await world.advance("1s");
    expect(bistro.said.slice(1).sort()).toEqual(["How many guests?", "What name is the table for?"]);
    expect((await bistro.chat("Ana", { user: "ana" })).reply).toBe("How many guests?");
  });

  test("may mend a wrong answer to the same question", async () => {
    const { send } = setUp((chat) => chat.ask("guests", "Guests?", z.int().max(12)));
    await send("hi");
    expect((await Promise.all([send("20"), send("2")]))[1].result).toBe(2);
  });
});
