import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { ARCHIVE_DELAY_MS } from "../shared/chat/people/places.ts";
import { rateOf } from "./load.ts";
import { type Comparison, compare, interleave } from "./measure.ts";
import { floorWorker, systoleWorker, withWorkerd } from "./servers.ts";

/** Long enough to take in the writes to D1 that follow Systole's turns. */
const ROUND_MILLISECONDS = 2 * ARCHIVE_DELAY_MS + 1000;
const REPLY = "Well done. Keep it up tomorrow.";
const COMPLETION = JSON.stringify({
  id: "1",
  object: "chat.completion",
  created: 0,
  model: "instant",
  choices: [{ index: 0, message: { role: "assistant", content: REPLY }, finish_reason: "stop" }],
  usage: { prompt_tokens: 300, completion_tokens: 8, total_tokens: 308 },
});

async function withInstantModel<T>(work: (url: string) => Promise<T>): Promise<T> {
  const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) =>
    request.resume().on("end", () => response.setHeader("content-type", "application/json").end(COMPLETION)),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
  } finally {
    server.close().closeAllConnections();
  }
}

export function measureChat(): Promise<Comparison[]> {
  return withInstantModel(async (url) => {
    const settings = { SYSTOLE_MODEL_URL: url, SYSTOLE_MODEL: "instant" };
    const workers = [await systoleWorker("examples/worker.ts", settings), await floorWorker(settings)];
    return withWorkerd(workers, async ({ urlOf }) => {
      const round = async (worker: string): Promise<number> =>
        rateOf(await urlOf(worker), ROUND_MILLISECONDS, async (connection, index) => {
          const answer = await connection.post(`/v1/agents/member/m${index}/chat`, { text: "I ran today" });
          if (!answer.includes(`"reply":"${REPLY}"`)) throw new Error(`${worker} answered ${answer}`);
        });
      const rates = await interleave(
        "chat turns a second",
        { warmUps: 1, rounds: 5 },
        {
          systole: () => round("systole").finally(() => sleep(ARCHIVE_DELAY_MS + 500)),
          floor: () => round("floor"),
        },
      );
      return [
        compare({
          name: "Chat turns",
          unit: "a second",
          systole: rates.systole,
          baselineName: "two-commit object",
          baseline: rates.floor,
          target: { atLeast: 0.6 },
        }),
      ];
    });
  });
}
