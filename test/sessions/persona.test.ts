// A turn runs the same code in an agent as on a session that is only in memory.
import { agent, createApp, openSession } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { textModel } from "../../shared/models/text-model.ts";

const DOORS = {
  "an agent"(app) {
    const host = simulate(app, { realModels: true }).agent("host/one");
    return (text) => host.chat(text);
  },
  "a session in memory"(app) {
    const session = openSession(app, "host");
    return (text) => session.reply(text);
  },
};

describe.each(Object.entries(DOORS))("%s", (_, open) => {
  function setUp(answer, options) {
    const prompts = [];
    const model = textModel("scripted", ({ messages }) => {
      prompts.push(messages.map(({ text }) => text).join("\n"));
      return answer();
    });
    return { prompts, chat: open(createApp({ agents: [agent("host", { model, ...options })] })) };
  }

  test("has the first prompt in the first chat only", async () => {
    const { prompts, chat } = setUp(() => "Hello.", { firstPrompt: "Ask for their name." });
    await chat("Hi");
    await chat("Ana");
    expect(prompts.map((prompt) => prompt.includes("Ask for their name."))).toEqual([true, false]);
  });

  test("offers its actions, takes those that it may, and says no mark", async () => {
    const { prompts, chat } = setUp(() => "Hello. [[wave: Ana]] [[fly]]", { actions: ["wave"] });
    expect(await chat("Hi")).toMatchObject({
      reply: "Hello.",
      actions: [{ name: "wave", target: "Ana", source: "model" }],
    });
    expect(prompts[0]).toContain("- wave");
  });

  test("says its fallback line when the model fails", async () => {
    const fail = () => {
      throw new Error("Down.");
    };
    const { chat } = setUp(fail, { fallbackLine: "Hm?" });
    expect(await chat("Hi")).toMatchObject({ reply: "Hm?", fallback: true });
  });
});
