// The queue of `systole dev`, as a Worker of its own. Miniflare's queue is in memory, and this one is on disk. It is never deployed.
import { DurableObject, WorkerEntrypoint } from "cloudflare:workers";
import type { Bindings } from "../bindings.ts";

type Messages = Parameters<Bindings["SYSTOLE_QUEUE"]["sendBatch"]>[0];

interface Delivered {
  outcome: string;
  retryBatch: { retry: boolean };
  retryMessages: Array<{ msgId: string; delaySeconds?: number }>;
}

interface QueueEnv {
  STORE: DurableObjectNamespace<QueueStore>;
  APP: { queue(name: string, messages: object[]): Promise<Delivered> };
  /** The consumer's settings in wrangler.toml. */
  CONSUMER: { queue: string; deadLetterQueue?: string; maxRetries: number; maxBatchSize: number };
}

type Row = { id: number; body: string; sent: number; attempts: number; dead: number };

/** The pause after a batch that failed as a whole, so that a broken consumer cannot spin the queue. */
const RETRY_SECONDS = 1;

/** Holds each message until the consumer has acknowledged it. */
export class QueueStore extends DurableObject<QueueEnv> {
  readonly #sql = this.ctx.storage.sql;

  constructor(state: DurableObjectState, env: QueueEnv) {
    super(state, env);
    this.#sql.exec(`
      create table if not exists messages (
        id integer primary key, body text not null, sent integer not null, due integer not null,
        attempts integer not null default 1, dead integer not null default 0
      );
      create index if not exists messages_due on messages (due)`);
  }

  /** Stores messages. The platform holds back the response until the rows are on disk. */
  async add(messages: Messages): Promise<void> {
    const now = Date.now();
    for (const { body, delaySeconds = 0 } of messages)
      this.#sql.exec(
        "insert into messages (body, sent, due) values (?, ?, ?)",
        body,
        now,
        now + delaySeconds * 1000,
      );
    await this.#arm();
  }

  override async alarm(): Promise<void> {
    const { queue, deadLetterQueue, maxBatchSize } = this.env.CONSUMER;
    const rows = this.#sql
      .exec<Row>("select * from messages where due <= ? order by due, id limit ?", Date.now(), maxBatchSize)
      .toArray();
    await this.#deliver(
      queue,
      rows.filter(({ dead }) => !dead),
    );
    await this.#deliver(
      deadLetterQueue ?? queue,
      rows.filter(({ dead }) => dead),
    );
    await this.#arm();
  }

  async #arm(): Promise<void> {
    const armed = (await this.ctx.storage.getAlarm()) ?? Infinity;
    const { due } = this.#sql.exec<{ due: number | null }>("select min(due) as due from messages").one();
    // The alarm is at least a millisecond ahead, since one set for the instant of the present alarm would not run.
    const at = Math.max(due ?? Infinity, Date.now() + 1);
    if (at < armed) await this.ctx.storage.setAlarm(at);
  }

  async #deliver(queue: string, rows: Row[]): Promise<void> {
    if (rows.length === 0) return;
    const messages = rows.map(({ id, body, sent, attempts }) => ({
      id: String(id),
      body,
      timestamp: new Date(sent),
      attempts,
    }));
    const result = await this.env.APP.queue(queue, messages).catch(() => undefined);
    if (result?.outcome !== "ok")
      console.error(`The Worker's queue handler failed. Its batch from ${queue} will be retried.`);
    for (const row of rows) {
      const retry = result?.retryMessages.find(({ msgId }) => msgId === String(row.id));
      if (retry || result?.outcome !== "ok" || result.retryBatch.retry) this.#retry(row, retry?.delaySeconds);
      else this.#sql.exec("delete from messages where id = ?", row.id);
    }
  }

  #retry({ id, attempts, dead }: Row, delaySeconds = RETRY_SECONDS): void {
    const { deadLetterQueue, maxRetries } = this.env.CONSUMER;
    const due = Date.now() + delaySeconds * 1000;
    if (!dead && deadLetterQueue !== undefined && attempts > maxRetries)
      this.#sql.exec("update messages set dead = 1, attempts = 1, due = ? where id = ?", due, id);
    else this.#sql.exec("update messages set attempts = attempts + 1, due = ? where id = ?", due, id);
  }
}

/** What the app gets as `SYSTOLE_QUEUE`. */
export default class Producer extends WorkerEntrypoint<QueueEnv> {
  async sendBatch(messages: Messages): Promise<void> {
    await this.env.STORE.getByName("queue").add(messages);
  }
}
