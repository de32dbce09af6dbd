import { agent, createApp } from "systole";
import { discord, telegram } from "systole/channels";
import { simulate } from "systole/testing";
import { traces } from "systole/traces";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { eventually } from "../support/client.ts";
import { startFakeModel } from "../support/fake-model.ts";
import { appWith } from "./app.ts";
import { outline, startTailed } from "./tail.ts";

let model;
let server;
beforeAll(async () => {
  model = await startFakeModel();
});
beforeEach(() => model.reset());
afterAll(() => model.stop());

/** Waits until the tail Worker has so many ended spans of this name from the agent. */
const spansOf = (agent, name, count = 1) =>
  eventually(async () => {
    const spans = (await server.spans()).filter(
      (span) => span.name === name && span.attributes["gen_ai.agent.id"] === agent && span.isClosed,
    );
    expect(spans).toHaveLength(count);
    return spans;
  });

const below = (span, name) =>
  span.children.flatMap((child) => (child.name === name ? child : below(child, name)));
const linksOf = ({ events }) =>
  events.flatMap(({ links = [] }) => links.map(({ context }) => context.spanId));
const statusOf = ({ events }) => events.findLast(({ info }) => info?.type === "status")?.info.status;
/** The outline of a turn without its commits, whose number is not the point. */
const workIn = (span) => outline(span).filter((line) => !line.includes("cycle "));

describe("by default", () => {
  beforeAll(async () => {
    server = await startTailed(model.settings);
  });
  afterAll(() => server.stop());

  test("a tail Worker receives the span tree of a tool turn", async () => {
    model.script({ tools: [["offers", { city: "Split" }]] }, "There is one.");
    const { usage } = await server.agent("travel/tree").chat("Any offers?", { user: "ana" });
    const [turn] = await spansOf("travel/tree", "invoke_agent travel");

    expect(workIn(turn)).toEqual([
      "invoke_agent travel",
      "  step model",
      "    chat fake-model",
      "  execute_tool offers",
      "    step tool offers",
      "  step model",
      "    chat fake-model",
    ]);
    expect(outline(turn).at(-1)).toBe("  cycle $message");
    expect(turn.attributes).toMatchObject({
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": "travel",
      "gen_ai.conversation.id": "ana",
    });
    const calls = below(turn, "chat fake-model").map(({ attributes }) => attributes);
    expect(calls.map((call) => call["gen_ai.response.finish_reasons"])).toEqual([["tool_call"], ["stop"]]);
    expect(calls[0]["gen_ai.usage.input_tokens"] + calls[1]["gen_ai.usage.input_tokens"]).toBe(
      usage.inputTokens,
    );
    expect(below(turn, "execute_tool offers")[0].attributes).toMatchObject({ "gen_ai.tool.name": "offers" });
  });

  test("no span holds what was said, what a tool got or gave, or the wording of an error", async () => {
    const calls = [
      ["offers", { city: "Atlantis" }],
      ["offers", { city: "Zadar" }],
      ["Invented", {}],
    ];
    model.script({ tools: calls }, "Marzipan is cheap.");
    await server.agent("travel/quiet").chat("My password is Tangerine");
    await expect(server.agent("shop/quiet").send("break", { note: "Walnut" })).rejects.toThrow();
    const [turn] = await spansOf("travel/quiet", "invoke_agent travel");
    const [cycle] = await spansOf("shop/quiet", "cycle break");

    expect(statusOf(below(turn, "execute_tool offers")[0])).toEqual({
      code: "error",
      message: "step_failed",
    });
    expect(below(turn, "execute_tool unknown")).toHaveLength(1);
    for (const span of [cycle, ...below(cycle, "rule break")])
      expect(span.attributes["error.type"]).toBe("rule_failed");
    // The platform's own spans are searched too. Logs are not spans, and have the wording of errors as always.
    const sent = JSON.stringify(JSON.parse(await server.raw()).filter(({ event }) => event.type !== "log"));
    expect(sent).not.toMatch(/Tangerine|Marzipan|Atlantis|Zadar|OFFER-71|Invented|Walnut|You book trips/);
    expect(sent).not.toContain(model.key);
  });

  test("a signal that is sent later links the receiver's cycle to the sender's, in another trace", async () => {
    await server.agent("shop/late").send("order", { delay: 50 });
    const [sender] = await spansOf("shop/late", "cycle order");
    const [delivery] = await spansOf("shop/late", "deliver signal");
    const [receiver] = await spansOf("store/main", "cycle pack");
    const [task] = await spansOf("store/main", "invoke_workflow weigh");

    expect(outline(sender)).toEqual(["cycle order", "  rule pass on"]);
    expect(delivery.attributes["systole.to"]).toBe("store/main");
    expect(receiver.traceId).not.toBe(sender.traceId);
    expect(linksOf(receiver)).toEqual([sender.id]);
    expect(linksOf(task)).toEqual([receiver.id]);
    expect(task.attributes["systole.trace"]).toBe(sender.attributes["systole.trace"]);
    expect(workIn(task)).toEqual(["invoke_workflow weigh", "  step scale"]);
  });

  describe.each(["warm", "cold"])("after a wait, in a %s object", (state) => {
    const pause = (path) => state === "cold" && server.evict(path);

    test("a flow's new steps are under the new turn, and its replayed ones have no span", async () => {
      const path = `desk/${state}`;
      await server.agent(path).chat("Hello");
      await spansOf(path, "invoke_agent desk");
      await pause(path);
      await server.agent(path).chat("Ana");
      expect((await spansOf(path, "invoke_agent desk", 2)).map(workIn)).toEqual([
        ["invoke_agent desk", "  step greet"],
        ["invoke_agent desk", "  step store"],
      ]);
    });

    test("a tool that was approved has a span in both turns, and one that had ended has no second", async () => {
      const path = `travel/${state}`;
      model.script(
        {
          tools: [
            ["offers", { city: "Split" }],
            ["refund", { order: 1 }],
          ],
        },
        "Refunded.",
      );
      await server.agent(path).chat("Refund it");
      await spansOf(path, "invoke_agent travel");
      await pause(path);
      await server.agent(path).chat("yes");
      const [asking, running] = await spansOf(path, "invoke_agent travel", 2);

      expect(below(asking, "execute_tool refund")).toMatchObject([
        { isClosed: true, attributes: { "systole.unfinished": true } },
      ]);
      const [refund] = below(running, "execute_tool refund");
      expect(below(refund, "step pay")).toHaveLength(1);
      expect(refund.attributes).not.toHaveProperty(["systole.unfinished"]);
      expect(below(running, "execute_tool offers")).toEqual([]);
    });
  });

  test("a turn that waited for another is not shown as a part of it", async () => {
    const gate = Promise.withResolvers();
    model.script({ text: "First.", until: gate.promise }, "Second.");
    const desk = server.agent("travel/queue");
    const first = desk.chat("One", { user: "ana" });
    await eventually(() => expect(model.calls).toHaveLength(1));
    const second = desk.chat("Two", { user: "ana" });
    await eventually(async () =>
      expect(await server.items(`${desk.url}/sessions/ana/turns`)).toHaveLength(2),
    );
    gate.resolve();
    await Promise.all([first, second]);

    const turns = await spansOf("travel/queue", "invoke_agent travel", 2);
    for (const turn of turns) expect(below(turn, "chat fake-model")).toHaveLength(1);
    const heard = (await spansOf("travel/queue", "cycle $message", 4)).filter(
      ({ parent }) => !turns.some(({ id }) => id === parent.id),
    );
    expect(turns.flatMap(linksOf)).toEqual(heard.map(({ id }) => id));
  });

  test("work that outlives its request keeps its spans when the agent gets another", async () => {
    const store = server.agent("store/busy");
    await store.send("pack");
    await store.status();
    const [task] = await spansOf("store/busy", "invoke_workflow weigh");
    expect(outline(task)).toEqual(["invoke_workflow weigh", "  step scale", "  cycle weigh"]);
  });

  test("a turn that fails is marked, as is its model call", async () => {
    model.script({ status: 400 });
    await expect(server.agent("travel/failing").chat("Hello")).rejects.toThrow();
    const [turn] = await spansOf("travel/failing", "invoke_agent travel");
    for (const span of [turn, ...below(turn, "chat fake-model")])
      expect(statusOf(span)).toEqual({ code: "error", message: "model_failed" });
  });

  test("only a cycle's first 100 firings have a span", async () => {
    await server.agent("shop/crowd").send("crowd");
    const [cycle] = await spansOf("shop/crowd", "cycle crowd");
    expect(outline(cycle)).toHaveLength(101);
    expect(cycle.attributes["systole.firings"]).toBe(120);
  });
});

describe("with content", () => {
  beforeAll(async () => {
    server = await startTailed({ ...model.settings, RECORD_CONTENT: "yes" });
  });
  afterAll(() => server.stop());

  test("spans hold the prompt, the answer and a tool's data, without the app's secrets", async () => {
    model.script(
      {
        tools: [
          ["offers", { city: "Split" }],
          ["offers", { city: "Atlantis" }],
        ],
      },
      "There is one.",
    );
    await server.agent("travel/open").chat(`My key is ${model.key}`);
    const [turn] = await spansOf("travel/open", "invoke_agent travel");
    const { attributes } = below(turn, "chat fake-model")[1];
    const [found, lost] = below(turn, "execute_tool offers");

    expect(attributes["gen_ai.system_instructions"]).toContain("You book trips.");
    expect(JSON.parse(attributes["gen_ai.input.messages"])).toMatchObject([
      { role: "user" },
      { role: "assistant", parts: [{ type: "tool_call", name: "offers", arguments: { city: "Split" } }, {}] },
      { role: "tool", parts: [{ type: "tool_call_response" }, {}] },
    ]);
    expect(attributes["gen_ai.input.messages"]).toContain("My key is [SYSTOLE_MODEL_KEY]");
    expect(JSON.parse(attributes["gen_ai.output.messages"])).toEqual([
      { role: "assistant", parts: [{ type: "text", content: "There is one." }], finish_reason: "stop" },
    ]);
    expect(JSON.parse(found.attributes["gen_ai.tool.call.result"])).toEqual({
      city: "Split",
      code: "OFFER-71",
    });
    expect(statusOf(lost).message).toContain("Nobody has found Atlantis.");
    expect(await server.raw()).not.toContain(model.key);
  });

  test("long content is shortened to 16 KiB, and stays JSON", async () => {
    model.script("Long.");
    await server.agent("travel/long").chat(`Start ${"ž".repeat(20_000)}`);
    const [turn] = await spansOf("travel/long", "invoke_agent travel");
    const recorded = below(turn, "chat fake-model")[0].attributes["gen_ai.input.messages"];
    expect(Buffer.byteLength(recorded)).toBeLessThanOrEqual(16_384);
    expect(JSON.stringify(JSON.parse(recorded))).toContain("Start žžž");
  });
});

test("an app with traces runs in the simulator", async () => {
  const world = simulate(appWith());
  world.model.script("Hello.");
  expect((await world.agent("travel/one").chat("Hi")).reply).toBe("Hello.");
});

test.for([telegram, discord])(
  "an app whose channel has a secret in its addresses does not start: %#",
  (channel) => {
    const aide = agent("aide");
    expect(() =>
      createApp({ agents: [aide], channels: [channel({ agent: aide })], plugins: [traces()] }),
    ).toThrow(/traces\(\) cannot be used with the channel .* would record .*token/);
  },
);

test("a mistaken option fails at start-up", () => {
  expect(() => traces({ contents: true })).toThrow('Did you mean "content"?');
  expect(() => traces({ content: "false" })).toThrow("true or false");
});
