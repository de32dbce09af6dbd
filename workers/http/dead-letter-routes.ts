import { z } from "zod";
import { addressAt } from "../../shared/base/address.ts";
import { DeadLetterSchema } from "../../shared/core/store/directory.ts";
import { callAgent } from "../call-agent.ts";
import { findDeadLetter, forgetDeadLetter, listDeadLetters } from "../directory/dead-letters.ts";
import { type QueueMessage, sendToQueue } from "../queue/messages.ts";
import { pageSchema } from "./answers.ts";
import { AGENT, ask, type Endpoint, type Exchange, endpoint, Paged } from "./endpoint.ts";

type Action = "retry" | "discard";

async function settleListed({ env, space }: Exchange, id: string, action: Action): Promise<void> {
  const { agent, message } = await findDeadLetter(env, space, id);
  if (message === null) {
    await callAgent(env, addressAt(space, agent as string), "settleDeadLetter", { id, action });
    return;
  }
  if (action === "retry") await sendToQueue(env, [JSON.parse(message) as QueueMessage]);
  await forgetDeadLetter(env, space, id);
}

function settling(
  list: string,
  settle: (exchange: Exchange, id: string, action: Action) => Promise<unknown>,
): Endpoint[] {
  return (["retry", "discard"] as const).map((action) =>
    endpoint({
      method: action === "retry" ? "post" : "delete",
      path: action === "retry" ? `${list}/{letter}/retry` : `${list}/{letter}`,
      access: "manage",
      summary: action === "retry" ? "Try a dead letter's work again" : "Drop a dead letter",
      answer: z.object({ id: z.string() }),
      async handle(exchange) {
        const id = exchange.param("letter");
        await settle(exchange, id, action);
        return { id };
      },
    }),
  );
}

/** Only the list of a whole space gives `agent`. It is null for a queue message that reached no agent. */
const ListedDeadLetterSchema = DeadLetterSchema.extend({ agent: z.string().nullable().optional() }).meta({
  id: "DeadLetter",
});

const listing = { method: "get", query: Paged, answer: pageSchema(ListedDeadLetterSchema) } as const;

export const DEAD_LETTER_ENDPOINTS: Endpoint[] = [
  endpoint({
    ...listing,
    path: "/v1/dead-letters",
    access: "manage",
    summary: "The space's dead letters and failed runs, from D1, oldest first",
    handle: ({ env, space, query }) => listDeadLetters(env, space, query),
  }),
  ...settling("/v1/dead-letters", settleListed),
  endpoint({
    ...listing,
    path: `${AGENT}/dead-letters`,
    access: "manage",
    summary: "One agent's dead letters and failed runs",
    handle: (exchange) => ask(exchange, "deadLetters", exchange.query),
  }),
  ...settling(`${AGENT}/dead-letters`, (exchange, id, action) =>
    ask(exchange, "settleDeadLetter", { id, action }),
  ),
];
