import { z } from "zod";
import { type AgentPath, addressAt } from "../../shared/base/address.ts";
import { SystoleError } from "../../shared/base/errors.ts";
import { LIMITS } from "../../shared/base/limits.ts";
import { hubAddress } from "../../shared/core/runtime/hub.ts";
import { surroundingsOf } from "../bindings.ts";
import { callAgent } from "../call-agent.ts";
import { type Cursor, emptyPage, readFeed } from "../live/read-feed.ts";
import { answerIn, RoutedCallSchema, relay } from "../live/relay.ts";
import type { RoutedAnswer, RoutedCall } from "../live/wire.ts";
import { SyncAnswerSchema } from "../live/wire.ts";
import { baseOf, type Endpoint, type Exchange, endpoint } from "./endpoint.ts";
import { problemResponse } from "./serve.ts";

const AGENTS_AT_ONCE = 25;
const CURSOR = /^([\da-f-]{36})\.(\d{1,15})$/;

type Call = RoutedCall & { agent: string };

const SyncBody = z
  .strictObject({
    cursor: z
      .string()
      .regex(CURSOR, "Give the cursor of an earlier answer, as it was")
      .nullish()
      .describe("From the last answer. Without one, a new feed begins."),
    calls: z
      .array(RoutedCallSchema.extend({ agent: z.string().describe('As "type/id"') }))
      .max(LIMITS.syncCalls)
      .default([]),
    wait: z
      .int()
      .min(0)
      .max(LIMITS.syncWait)
      .default(0)
      .describe("How long to wait for an event, in milliseconds"),
    poll: z.boolean().default(true).describe("False only makes the calls, and leaves the cursor where it is"),
  })
  // A request without a cursor starts a feed. If its answer were lost, the caller could never read the events of its
  // calls.
  .refine(({ cursor, calls }) => cursor || calls.length === 0, {
    path: ["cursor"],
    message: "Calls need a cursor. Sync without calls to get one",
  });

const notTried = (reason: string): SystoleError =>
  new SystoleError("overloaded", `This call was not made, because ${reason}. Send it again.`, {
    retryAfter: 1000,
  });

/** Makes the calls of a sync request: those to one agent in order, and different agents in parallel. */
async function answerAll(exchange: Exchange, feed: string, calls: readonly Call[]): Promise<RoutedAnswer[]> {
  const { env, grant, space, url } = exchange;
  const answers: RoutedAnswer[] = [];
  const byAgent = Map.groupBy(calls.entries(), ([, { agent }]) => agent).values();
  let size = 0;

  async function answerOf(call: Call, mustWait: boolean): Promise<RoutedAnswer> {
    try {
      if (mustWait) throw notTried("an earlier one to the same agent has to be sent again");
      if (size > LIMITS.syncAnswers) throw notTried("the answers before it were too large");
      const address = addressAt(space, call.agent as AgentPath);
      return await answerIn(await relay(exchange, { grant, feed, base: baseOf(exchange) }, address, call));
    } catch (error) {
      return answerIn(await problemResponse(env, new Request(url), error));
    }
  }

  async function work(): Promise<void> {
    for (const theirs of byAgent) {
      let mustWait = false;
      for (const [position, call] of theirs) {
        const answer = await answerOf(call, mustWait);
        // Only a 503 stops the agent's later calls. A 429 means that one queue is full, and the next call may be what
        // frees it.
        mustWait ||= answer.status === 503;
        size += JSON.stringify(answer.body).length;
        answers[position] = answer;
      }
    }
  }

  await Promise.all(Array.from({ length: AGENTS_AT_ONCE }, work));
  return answers;
}

export const SYNC_ENDPOINTS: Endpoint[] = [
  endpoint({
    method: "post",
    path: "/v1/sync",
    access: "server",
    summary:
      "Make calls to many agents, and wait for the events of all that were ever called, from one cursor",
    body: SyncBody.optional(),
    answer: SyncAnswerSchema,
    async handle(exchange) {
      const { env, grant, space, body: { cursor: given, calls, wait, poll } = SyncBody.parse({}) } = exchange;
      const [, feed = surroundingsOf(env).uuid(), after = 0] = CURSOR.exec(given ?? "") ?? [];
      const cursor: Cursor = { feed, after: Number(after) };
      const hub = hubAddress(space, "feed", feed);
      if (!given) await callAgent(env, hub, "openFeed", {});
      else if (calls.length > 0 || !poll) await callAgent(env, hub, "touchFeed", cursor);
      const answers = await answerAll(exchange, feed, calls);
      if (!given || !poll) return { ...emptyPage(cursor), answers };
      const page = await readFeed(env, grant, cursor, wait).catch((error) => {
        // The calls have already been made, so their answers are returned even though reading the feed failed.
        if (calls.length === 0) throw error;
        return { ...emptyPage(cursor), more: true };
      });
      return { ...page, answers };
    },
  }),
];
