import { BEATS } from "../app.ts";
import { LATEST_ALARM, LONGEST_TRIP } from "../hazards.ts";
import { Broken, show } from "../record.ts";

/** Three tries of a call, both ways, with their pauses and a new agent's look at D1. */
const LONGEST_SIGNAL = 6 * LONGEST_TRIP + 300 + 3 * 500;
/** The model path pauses for up to 2 s before it tries again. */
const MODEL_PAUSE = 2000;

/** Each message is answered once, in the order heard. */
function noneDropped({ events, marks, erased, cancelOf, held, failed }) {
  const heard = events.filter(({ type }) => type === "heard");
  for (const messages of Map.groupBy(heard, ({ agent, session }) => `${agent} ${session}`).values()) {
    let last = { seq: 0 };
    for (const message of messages) {
      const { token, agent, at } = message;
      const excused = erased(agent, at) || cancelOf(message) || held(message);
      for (const type of agent === "scribe/a" ? ["message", "filed"] : ["message"]) {
        const { length } = marks(token, type);
        // The scribe answers with a question, which the end of a hold puts again.
        const repeats = agent === "scribe/a" && type === "message" && held(message);
        if ((length > 1 && !repeats) || (length === 0 && !excused))
          throw new Broken(5, `${token} led to "${type}" ${length} times`);
      }
      const [answer] = marks(token, "message");
      if (!answer || failed(token)) continue;
      if (answer.seq < last.seq) throw new Broken(5, `${token} was answered before ${last.token}`);
      last = answer;
    }
  }
}

function cancelsHold({ events, marks, cancelOf, failed }) {
  for (const input of events.filter(({ type }) => type === "heard" || type === "ordered")) {
    const cancel = !failed(input.token) && cancelOf(input);
    const stale =
      cancel &&
      marks(input.token).find(({ type, seq }) => /^(message|charged|action)$/.test(type) && seq > cancel.seq);
    if (stale) throw new Broken(5, `${input.token} went on after it was cancelled: ${show(stale)}`);
  }
}

/** Within a session runs take turns, and nothing else holds a message up. */
function oneAtATime({ steps, marks, hazards, cancelOf, failed }) {
  const inSessions = steps.filter(({ session }) => session);
  for (const calls of Map.groupBy(inSessions, ({ agent, session }) => `${agent} ${session}`).values()) {
    let idleFrom = 0;
    for (const [position, call] of calls.entries()) {
      const { agent, token, from } = call;
      const earlier = calls.slice(0, position);
      const [input] = marks(token);
      const rival = earlier.find(
        (other) =>
          other.token !== token &&
          other.to > from &&
          hazards.during(agent, other.from, from).length === 0 &&
          !cancelOf(marks(other.token)[0]),
      );
      if (rival) throw new Broken(5, `${call.name} of ${token} ran beside ${rival.name} of ${rival.token}`);
      const isFirst =
        input.type === "heard" && !failed(token) && !earlier.some((other) => other.token === token);
      if (isFirst && from > hazards.deadline(agent, Math.max(input.at, idleFrom), LATEST_ALARM + MODEL_PAUSE))
        throw new Broken(5, `${token} waited though its session was free from ${idleFrom}`);
      idleFrom = Math.max(idleFrom, call.to);
    }
  }
}

/** However slow the model and the steps are, signals are answered at once and timers ring on time. */
function nothingBlocks({ requests, events, marks, hazards, erased, requestOf }) {
  for (const { token, kind, tries, queued } of requests) {
    if (queued || kind === "chat" || kind === "write") continue;
    const slow = tries.find(
      ({ from, to }) => to - from > LONGEST_SIGNAL && !hazards.isDown("network", from, to),
    );
    if (slow) throw new Broken(5, `${kind} ${token} waited ${slow.to - slow.from} ms for its answer`);
  }
  for (const { agent, token, at, due } of events.filter(({ type }) => type === "rang")) {
    if (at < due || at > hazards.deadline(agent, due, LATEST_ALARM))
      throw new Broken(5, `the timer of ${token} rang ${at - due} ms after its time`);
  }
  for (const { type, agent, token, at, seq, slot, due } of events) {
    const replaced = () =>
      events.some(
        (next) =>
          next.type === type &&
          next.agent === agent &&
          next.slot === slot &&
          next.seq > seq &&
          next.now < due,
      );
    const owed = {
      planned: () => ({ remind: 1, pulse: BEATS })[requestOf(token).kind] ?? 0,
      watching: () => (replaced() ? 0 : 1),
    }[type]?.();
    const { length } = marks(token, "rang");
    if (length > owed || (length < owed && !erased(agent, at)))
      throw new Broken(5, `the timer of ${token} rang ${length} times, and not ${owed}`);
  }
}

export function sessions(record) {
  noneDropped(record);
  cancelsHold(record);
  oneAtATime(record);
  nothingBlocks(record);
}
