import { simulate } from "systole/testing";
import { SimulatedD1 } from "../../testing/simulated-d1.ts";
import { shopApp } from "./shop-app.ts";

/** The simulator's D1, which a test can also read, fail, and send earlier batches to again. */
class WatchedD1 extends SimulatedD1 {
  down = false;
  /** Awaited before each batch. */
  beforeBatch = () => {};
  batches = [];
  reads = [];

  constructor() {
    super(async (query) => {
      if (this.down) throw new Error("Network connection lost.");
      return query();
    });
  }

  prepare(query, values) {
    if (values && /^select .* from "(sessions|turns)"/.test(query)) this.reads.push(query);
    return super.prepare(query, values);
  }

  async batch(statements) {
    await this.beforeBatch();
    const results = await super.batch(statements);
    if (statements.some(({ query }) => query.startsWith('insert into "sessions"')))
      this.batches.push(statements);
    return results;
  }

  rows(query) {
    return super.prepare(query).raw();
  }

  async texts() {
    return (await this.rows("select content ->> 'text' from turns order by name, incarnation, turn")).flat();
  }
}

export function openShop({ env, ...options } = {}) {
  const { app, keys } = shopApp(options);
  const d1 = new WatchedD1();
  const world = simulate(app, {
    env: { SYSTOLE_TOKEN: "token-of-the-admin", SYSTOLE_DB: d1, ...env },
    patience: "20ms",
  });
  return { app, keys, d1, world, shop: world.agent("shop/a") };
}

export const ANA = { user: "ana" };

export async function talk(handle, texts, options = ANA) {
  let answer;
  for (const text of texts) answer = await handle.chat(text, options);
  return answer;
}

export const exportOf = (handle, session, query = "") =>
  handle.request("GET", `/sessions/${encodeURIComponent(session)}/export?${query}`);

export const textsOf = async (handle, session) =>
  (await exportOf(handle, session)).session.turns.map(({ text }) => text);

/** An export that has so many turns, as if it had been edited on purpose. They are numbered in their text. */
export function lengthened({ checksum, ...document }, length, padding = "") {
  const turns = Array.from({ length }, (_, n) => ({
    ...document.session.turns.at(-1),
    text: `${n}${padding}`,
  }));
  return { ...document, session: { ...document.session, turns } };
}

export const listed = async (world, query = "") =>
  (await world.request("GET", `/v1/sessions?${query}`)).items;

/** Lets the archive catch up first. */
export async function loseStorage(world) {
  await world.advance("10s");
  world.wipeObjects();
}
