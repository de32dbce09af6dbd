import { BEATS } from "../app.ts";
import { LATEST_ALARM, MAX_TRIP_LENGTH } from "../hazards.ts";
import { BLOCKED } from "../outside.ts";
import { Broken, show } from "../record.ts";

/** Three tries of a call, both ways, with their pauses and a new agent's look at D1. */
const MAX_SIGNAL_LENGTH = 6 * MAX_TRIP_LENGTH + 300 + 3 * 500;
/** The model path pauses for up to 2 s before it tries again. */
const MODEL_PAUSE = 2000;

/**
 * Whether a message to the scribe came before the question that it would answer, and so answers nothing. On a
 * channel, or in a pause, the order of events does not always tell: then it is "maybe".
 */
function cameEarly({ requestOf, sends, hazards }, message, question) {
  if (!question) return "no";
  if (message.seq < question.seq) return "yes";
  const { at, kind } = requestOf(message.token);
  const first = sends.find(({ text, acknowledged }) => text === question.text && acknowledged);
  // An agent that was cut off never got the platform's answer, and knows only from its last try that the line is out.
  const delivery = sends.findLast(({ id }) => id === first?.id);
  if (kind === "write") return at <= (delivery?.until ?? Infinity) ? "maybe" : "no";
  const waited = hazards.during(message.agent, at, message.at).some(({ what }) => what === "pause");
  return waited && at <= question.at ? "maybe" : "no";
}

/** The scribe files each message that answers its question, and then asks the next. An early one leads to nothing. */
function scribeKeepsUp(record, messages) {
  const { marks, held, requestOf } = record;
  let question;
  for (const [position, message] of messages.entries()) {
    const { token } = message;
    const [filed, asked] = ["filed", "message"].map((type) => marks(token, type));
    const fail = (detail) => {
      throw new Broken(
        5,
        `${token} was filed ${filed.length} times and answered ${asked.length} times${detail}`,
      );
    };
    const early = cameEarly(record, message, question);
    if (filed.length > 1) fail("");
    // The end of a hold puts the question again, and a hold or a deletion may cut a turn off anywhere.
    if (!held(messages[position - 1] ?? message)) {
      if (early === "yes" && filed.length > 0) fail(", though it came before the question");
      if (early === "no" && filed.length === 0) fail("");
    }
    if (!held(message)) {
      // A question that its platform has refused is put again for each message that finds it open.
      const unfiled = messages
        .slice(position + 1)
        .filter((later) => marks(later.token, "filed").length === 0);
      const repeats = requestOf(token).data.person === BLOCKED ? unfiled.length : 0;
      if (asked.length < filed.length || asked.length > filed.length * (1 + repeats)) fail("");
    }
    question = asked[0] ?? question;
  }
}

/** Each message is answered once, in the order heard. */
function noneDropped(record) {
  const { events, marks, erased, cancelOf, held, failed } = record;
  const heard = events.filter(({ type }) => type === "heard");
  for (const messages of Map.groupBy(heard, ({ agent, session }) => `${agent} ${session}`).values()) {
    let last = { seq: 0 };
    const isScribe = messages[0].agent === "scribe/a";
    if (isScribe) scribeKeepsUp(record, messages);
    for (const message of messages) {
      const { token, agent, at } = message;
      const excused = erased(agent, at) || cancelOf(message) || held(message);
      const { length } = marks(token, "message");
      if (!isScribe && (length > 1 || (length === 0 && !excused)))
        throw new Broken(5, `${token} led to "message" ${length} times`);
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
      ({ from, to }) => to - from > MAX_SIGNAL_LENGTH && !hazards.isDown("network", from, to),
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
