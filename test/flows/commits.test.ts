import { flow, variable } from "systole";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { conversation } from "./harness.ts";

const Count = variable("count", z.int().default(0));
const effect = (chat) => chat.step("effect", () => 1);
const thought = (chat) => chat.generate("thought", "Think.");
const say = (chat) => chat.say("said", "Said.");
const count = async (chat) => chat.set(Count, (await chat.get(Count)) + (await chat.now()));

describe.each([true, false])(
  "a turn is two commits, and one for each step with effects (cold: %s)",
  (cold) => {
    test.each([
      ["an answer and the next question", [], 2],
      ["words, variables and the time", [say, count, say], 2],
      ["a model's call", [thought, say], 2],
      ["one effect", [effect, say], 3],
      ["three effects", [effect, effect, effect, say], 5],
      ["words that go out before a model is called", [say, thought], 3],
      ["a change of facts, which is a cycle of its own", [(chat) => chat.change("change", () => {}), say], 3],
    ])("%s", async (_, steps, commits) => {
      const round = async (chat) => {
        await chat.ask("next", "Next?");
        for (const step of steps) await step(chat);
        return chat.goto("round", null);
      };
      const root = flow("main", { locations: { round: z.null() } }, { start: round, round });
      const { world, tell } = conversation(root, {}, cold);
      await tell("", "one");
      world.resetCounts();
      await tell("two");
      expect(world.counts).toMatchObject({ commits, requests: 1, d1Queries: 0, queueMessages: 0 });
    });
  },
);
