// Runs inside workerd. Locally a Worker and all its objects share one isolate, so they share these meters.
import { agentObject } from "systole/workers";
import { systemClock } from "../../shared/base/time.ts";
import { zeroCounts } from "../../testing/counts.ts";
import { SURROUNDINGS, surroundingsOf } from "../../workers/bindings.ts";

let total = zeroCounts();
const byObject = new Map();
/** When each object's alarm is due, on the shifted clock. */
const alarms = new Map();
/** How often each object has been brought into memory. */
const starts = new Map();
const outage = { d1: false, queue: false };
let shift = 0;

function tally(name, what, amount = 1) {
  total[what] += amount;
  if (name === undefined) return;
  if (!byObject.has(name)) byObject.set(name, zeroCounts());
  byObject.get(name)[what] += amount;
}

function meteredStorage(storage, name) {
  let written = 0;
  function exec(query, ...values) {
    const cursor = storage.sql.exec(query, ...values);
    // As in the simulator, the few rows that it takes to make a table are left out.
    if (query.startsWith("CREATE")) return cursor;
    const seen = { rowsRead: 0, rowsWritten: 0 };
    // A cursor's counts grow as it is read.
    const measure = () => {
      written += cursor.rowsWritten - seen.rowsWritten;
      for (const what of Object.keys(seen)) {
        tally(name, what, cursor[what] - seen[what]);
        seen[what] = cursor[what];
      }
    };
    measure();
    return {
      *raw() {
        for (const row of cursor.raw()) {
          measure();
          yield row;
        }
        measure();
      },
    };
  }
  return {
    sql: { exec },
    transactionSync(work) {
      written = 0;
      const result = storage.transactionSync(work);
      if (written > 0) tally(name, "commits");
      return result;
    },
    setAlarm(at) {
      tally(name, "alarmWrites");
      alarms.set(name, at);
      return storage.setAlarm(Math.max(1, at - shift));
    },
    deleteAlarm() {
      tally(name, "alarmWrites");
      alarms.delete(name);
      return storage.deleteAlarm();
    },
    deleteAll: () => storage.deleteAll(),
  };
}

async function use(service, what, amount, work) {
  if (outage[service]) throw new Error("Network connection lost.");
  tally(undefined, what, amount);
  return work();
}

function meteredD1(db) {
  const query = (work) => use("d1", "d1Queries", 1, work);
  const metered = (real) => ({
    real,
    bind: (...values) => metered(real.bind(...values)),
    all: () => query(() => real.all()),
    run: () => query(() => real.run()),
    raw: () => query(() => real.raw()),
  });
  return {
    prepare: (sql) => metered(db.prepare(sql)),
    batch: (statements) => query(() => db.batch(statements.map(({ real }) => real))),
  };
}

const meteredEnv = (env, name) => ({
  ...env,
  SYSTOLE_DB: meteredD1(env.SYSTOLE_DB),
  SYSTOLE_QUEUE: {
    sendBatch: (messages) =>
      use("queue", "queueMessages", messages.length, () => env.SYSTOLE_QUEUE.sendBatch(messages)),
  },
  [SURROUNDINGS]: {
    ...surroundingsOf(env),
    clock: { ...systemClock, now: () => Date.now() + shift },
    fetch(input, init) {
      tally(name, "modelCalls");
      return fetch(input, init);
    },
  },
});

const CONTROLS = {
  counts: ({ name }) => (name === undefined ? total : (byObject.get(name) ?? zeroCounts())),
  starts: ({ name }) => starts.get(name) ?? 0,
  reset() {
    total = zeroCounts();
    byObject.clear();
  },
  async shift({ milliseconds }, env) {
    shift += milliseconds;
    if (milliseconds > 0)
      await Promise.all([...alarms.keys()].map((name) => env.SYSTOLE_AGENTS.getByName(name).moveAlarm()));
    return Date.now() + shift;
  },
  alarm: ({ name }, env) => env.SYSTOLE_AGENTS.getByName(name).realAlarm(),
  outage: (changes) => Object.assign(outage, changes),
};

/** The app's Worker and object class, with meters on storage, D1 and the queue, and controls under /meter. */
export function metered(app) {
  class AgentObject extends agentObject(app) {
    #name;
    #realStorage;

    constructor(state, env) {
      const { storage, id } = state;
      Object.defineProperty(state, "storage", { value: meteredStorage(storage, id.name) });
      super(state, meteredEnv(env, id.name));
      starts.set(id.name, (starts.get(id.name) ?? 0) + 1);
      this.#name = id.name;
      this.#realStorage = storage;
    }

    call(call) {
      tally(this.#name, "requests");
      return super.call(call);
    }

    fetch(request) {
      tally(this.#name, "requests");
      return super.fetch(request);
    }

    webSocketMessage(socket, message) {
      tally(this.#name, "requests");
      return super.webSocketMessage(socket, message);
    }

    alarm() {
      tally(this.#name, "wakes");
      alarms.delete(this.#name);
      return super.alarm();
    }

    realAlarm() {
      return this.#realStorage.getAlarm();
    }

    async moveAlarm() {
      if (alarms.has(this.#name))
        await this.#realStorage.setAlarm(Math.max(1, alarms.get(this.#name) - shift));
    }
  }

  const worker = {
    async fetch(request, env, context) {
      const control = CONTROLS[/^\/meter\/(\w+)$/.exec(new URL(request.url).pathname)?.[1]];
      if (control) return Response.json((await control(await request.json(), env)) ?? null);
      return app.fetch(request, meteredEnv(env), context);
    },
    queue: (batch, env) => app.queue(batch, meteredEnv(env)),
  };
  return { AgentObject, worker };
}
