import { byteLength } from "../shared/base/json.ts";
import type { Bindings } from "../workers/bindings.ts";
import { DEAD_QUEUE_SUFFIX, type QueueBatch } from "../workers/queue/consumer.ts";
import type { Faults } from "./faults.ts";
import type { VirtualTime } from "./virtual-time.ts";

const QUEUE = "signals";
const RETRIES = 20;

type Producer = Bindings["SYSTOLE_QUEUE"];

/** Sends a number of messages to the queue, and may inject a delay or a failure. */
type Sender = (messages: number, arrive: () => void) => Promise<void>;

/** A queue and its dead-letter queue, with the platform's limits. */
export class SimulatedQueue implements Producer {
  readonly #time: VirtualTime;
  readonly #faults: Faults;
  readonly #send: Sender;
  readonly #consume: (batch: QueueBatch) => Promise<void>;

  constructor(
    time: VirtualTime,
    faults: Faults,
    send: Sender,
    consume: (batch: QueueBatch) => Promise<void>,
  ) {
    this.#time = time;
    this.#faults = faults;
    this.#send = send;
    this.#consume = consume;
  }

  async sendBatch(messages: Parameters<Producer["sendBatch"]>[0]): Promise<void> {
    const sizes = messages.map(({ body }) => byteLength(body));
    if (
      sizes.length > 100 ||
      sizes.some((size) => size > 128_000) ||
      sizes.reduce((a, b) => a + b, 0) > 256_000
    ) {
      throw new Error("Queue sendBatch failed: Payload Too Large");
    }
    await this.#send(messages.length, () => {
      for (const { body, delaySeconds = 0 } of messages)
        for (const delay of this.#faults.delivery?.() ?? [0])
          this.#deliver(QUEUE, body, 1, delaySeconds + delay / 1000);
    });
  }

  #deliver(queue: string, body: string, attempts: number, afterSeconds: number): void {
    const retry = ({ delaySeconds }: { delaySeconds: number }): void => {
      if (attempts > RETRIES && queue === QUEUE) this.#deliver(QUEUE + DEAD_QUEUE_SUFFIX, body, 1, 0);
      else this.#deliver(queue, body, attempts + 1, delaySeconds);
    };
    this.#time.timer(Math.round(afterSeconds * 1000), () => {
      void this.#time.counting(1, this.#consume({ queue, messages: [{ body, attempts, ack() {}, retry }] }));
    });
  }
}
