import { PAYMENT_TIMEOUT } from "../app.ts";
import { Broken, show } from "../record.ts";

const ATTEMPTS = 6;

/** What a run must come to once it has begun. */
const ENDINGS = { started: ["finished"], ordered: ["charged", "message"] };

function runsEnd({ events, marks, requestOf, erased, cancelOf, dropped }) {
  for (const start of events.filter(({ type, token }) => ENDINGS[type] && requestOf(token).kind !== "bomb")) {
    const { token, agent, at } = start;
    for (const type of ENDINGS[start.type]) {
      const { length } = marks(token, type);
      if (
        length > 1 ||
        (length === 0 && !erased(agent, at) && !(start.session && (cancelOf(start) || dropped(start))))
      )
        throw new Broken(4, `the run of ${token} came to "${type}" ${length} times`);
    }
    const [charged, closed] = ["charged", "message"].map((type) => marks(token, type)[0]);
    if (!closed || erased(agent, 0)) continue;
    const payment = events.find(({ type, order }) => type === "paid" && order === token);
    if (closed.paid ? !payment : payment?.at < charged.at + PAYMENT_TIMEOUT)
      throw new Broken(
        4,
        `order ${token} ended with paid: ${closed.paid}, and its payment was ${show(payment)}`,
      );
  }
}

function stepsRunOnce({ steps, hazards, failed }) {
  const owners = new Map();
  const own = steps.filter(({ name }) => name !== "wave" && name !== "explode");
  for (const [step, calls] of Map.groupBy(own, ({ token, name }) => `${name} of ${token}`)) {
    const fail = (detail) => {
      throw new Broken(4, `step ${step} ${detail}: ${show(calls.map(({ committed, ...call }) => call))}`);
    };
    const [{ key, agent, token }] = calls;
    if (calls.some((call) => call.key !== key)) fail("changed its key");
    if (key && (owners.get(key) ?? step) !== step) fail(`has the key of ${owners.get(key)}`);
    owners.set(key, step);
    for (const [position, next] of calls.slice(1).entries()) {
      const last = calls[position];
      if (last.failed || failed(token)) continue;
      const cut = hazards.during(agent, last.from, Math.min(last.to, next.from)).at(-1);
      if (!cut) fail("ran again though it had finished");
      if (next.from > hazards.deadline(agent, Math.max(cut.from, last.from), 0))
        fail("did not go on within 15 s");
    }
  }
}

/** Whatever is built on a step's result is built on its last. Otherwise a finished step ran again. */
function resultsStand({ steps, events }) {
  const last = new Map(steps.map((step) => [`${step.token} ${step.name}`, step.result]));
  for (const { token, name, type, used = [] } of [...steps, ...events]) {
    const stale = used.find(
      (result) => last.get(result.split(" ", 2).join(" ")) !== result || !result.startsWith(`${token} `),
    );
    if (stale)
      throw new Broken(4, `${name ?? type} of ${token} was built on "${stale}", which did not stand`);
  }
}

/** The step that kills its object gets its attempts and no more. No other run is given up. */
function attemptsAreFair({ steps, events, hazards, letters }) {
  const lit = events.find(({ agent }) => agent === "sapper/a");
  const unfair = letters.find(({ agent, error }) => error.code === "out_of_attempts" && agent !== "sapper/a");
  if (unfair) throw new Broken(4, `a run was given up that killed nothing: ${show(unfair)}`);
  if (!lit) return;
  const { length } = steps.filter(({ name }) => name === "explode");
  const others = hazards.during("sapper/a", lit.at, Infinity);
  const [crashes, refunds] = [
    others.filter(({ what }) => what === "crash").length - length,
    others.filter(({ what }) => what !== "crash").length,
  ];
  if (length < ATTEMPTS - crashes || length > ATTEMPTS + refunds)
    throw new Broken(
      4,
      `a step that kills its object ran ${length} times, with ${crashes} other crashes and ${refunds} refunds`,
    );
  if (!letters.some(({ agent, error }) => agent === "sapper/a" && error.code === "out_of_attempts"))
    throw new Broken(4, "a step that kills its object left no dead letter");
}

export function runs(record) {
  attemptsAreFair(record);
  runsEnd(record);
  stepsRunOnce(record);
  resultsStand(record);
}
