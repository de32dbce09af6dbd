// Effects are held against what people had on their screens and what they sent, and the other way round.
import { tokenIn } from "../app.ts";
import { MAX_CONGESTED_TRIP_LENGTH } from "../hazards.ts";
import { TIMEOUTS } from "../people/app.ts";
import { isConsent, meaningsOf, wordingOf } from "../people/meanings.ts";
import { Broken, show } from "../record.ts";

/** A yes has to reach its flow, which may be in another agent, before the question times out. */
const WAY_TO_FLOW = 5000;

/** For this long after it has begun, a send whose end is not known may yet put a line in its group. */
const LONGEST_SEND = 90_000;

const stepOf = (wording) => wording.split(" ")[0];
/** The same for every wording of one question. */
const questionOf = (wording) => wording.split(" ", 2).join(" ");
const isAt = (place, { screen, person }) => place.screen === screen && place.person === person;

/** Where the one person is whose yes counts. */
function deciderOf({ requestOf }, wording) {
  const { place, target } = requestOf(tokenIn(wording));
  return target ?? place;
}

/** Whether a deploy has had the question put in other words. */
const isReworded = ({ events }, wording) =>
  events.some((event) => {
    const other = event.type === "message" && wordingOf(event);
    return other && other !== wording && questionOf(other) === questionOf(wording);
  });

/** The messages that could stand behind an effect. A press after the same person's No is a repeat. */
function yesesFor(record, answers, { wording, at }) {
  const theirs = answers.filter(({ place }) => isAt(place, deciderOf(record, wording)));
  const refusals = theirs.filter(
    ({ pressed, text }) => pressed && text === "No" && wordingOf(pressed) === wording,
  );
  const refusedBy = isReworded(record, wording)
    ? Infinity
    : Math.min(...refusals.map(({ arrivedBy }) => arrivedBy));
  return theirs.filter(
    (answer) =>
      answer.at <= Math.min(at, refusedBy) &&
      answer.meanings.some((meaning) => meaning.wording === wording && isConsent(meaning)),
  );
}

/** Gives each effect a yes of its own, moving earlier ones to another of theirs where that makes room. */
function assign(effect, spent, tried = new Set()) {
  return effect.yeses.some((yes) => {
    if (tried.has(yes)) return false;
    tried.add(yes);
    return (!spent.has(yes) || assign(spent.get(yes), spent, tried)) && spent.set(yes, effect);
  });
}

function effectsHaveConsent(record, answers) {
  const { events, requestOf, meet } = record;
  const heardByRule = new Set(events.filter(({ type }) => type === "pressed").map(({ token }) => token));
  const free = answers.filter(({ token }) => !heardByRule.has(token));
  const [spent, done] = [new Map(), new Set()];
  for (const event of events.filter(({ type }) => type === "did")) {
    const { wording, step, token, agent } = event;
    if (done.has(questionOf(wording))) throw new Broken(9, `${show(wording)} was acted on twice`);
    done.add(questionOf(wording));
    const yeses = yesesFor(record, free, event);
    if (yeses.length === 0) throw new Broken(9, `${show(wording)} was acted on, and had no yes`);
    if (!assign({ yeses }, spent))
      throw new Broken(9, `${show(wording)} was acted on for a yes that had counted already`);
    meet(`done: ${step}`);
    if (isReworded(record, wording)) meet("done: after a change of wording");
    if ((requestOf(token).target?.agent ?? agent) !== agent) meet("done: approved in another agent");
  }
}

/** A rule hears a button at most once from each person, with the value that they picked under that very message. */
function rulesHearRightly({ events, meet }, answers) {
  const heard = new Set();
  for (const { token, value, under } of events.filter(({ type }) => type === "pressed")) {
    const answer = answers.find((answer) => answer.token === token);
    const meaning = answer?.meanings.find(
      ({ wording, label }) => wording === under && value === `${tokenIn(wording)} ${label}`,
    );
    if (!meaning) throw new Broken(9, `a rule took ${token} for ${show(value)} under ${show(under)}`);
    const key = `${answer.place.person} under ${show(under)}`;
    if (heard.has(key)) throw new Broken(9, `a rule heard ${key} twice`);
    heard.add(key);
    meet(`a rule's button: ${meaning.how}`);
  }
}

/** Whether the end of another agent's send may have been unknown when a question went out to a group. */
function followsOpenSend({ sends, hazards }, { screen }, asked, said, line) {
  const since = asked.at - LONGEST_SEND;
  const others = new Set(said.map(({ agent }) => agent).filter((agent) => agent !== asked.agent));
  return [...others].some(
    (agent) =>
      sends.some(
        (send) => send.screen === screen && send.agent === agent && !send.isSettled && send.from >= since,
      ) ||
      // Its claim may have been stored and its send never begun, or its report cut off or held up.
      hazards.during(agent, since, line.at).length > 0 ||
      hazards.isDown("network", since - MAX_CONGESTED_TRIP_LENGTH, line.at),
  );
}

/**
 * Whether a typed answer leaves no doubt. Its question had been delivered, and from then until the answer was heard
 * no agent said anything else there, nor did the person.
 */
function isPlain(record, answer, { line, isLast }) {
  const { events, requests, sends, screenOf, hazards } = record;
  const { place, heard, at } = answer;
  const screen = screenOf(place);
  if (!isLast || !heard || line.id !== screen[answer.seen - 1]?.id || !(line.acknowledged < at)) return false;
  // An agent that cannot find out in time who spoke last in a group takes no typed answer there.
  if (place.group && hazards.isDown("network", at, heard.at)) return false;
  // A line is sent again if its agent was cut off before it could note that the platform had it.
  if (screen.slice(answer.seen).some(({ id }) => id === line.id)) return false;
  const isThere = ({ session, agent }) =>
    place.group
      ? session?.startsWith(`${place.channel}:`) && session.endsWith(`:${place.thread}`)
      : (place.channel || agent === place.agent) && (session ?? place.session) === place.session;
  // A line to the owner is in her feed, which she sees from each of her sessions on the web.
  const isNudge = ({ agent, user, text }) =>
    !place.channel && agent === place.agent && user === place.user && text.startsWith("Done: nudge");
  const said = events.filter(
    (event) =>
      event.type === "message" &&
      (isThere(event) || isNudge(event)) &&
      (event.agent === heard.agent ? event.seq < heard.seq : event.at <= heard.at),
  );
  // A question that is asked again has the same text, and the repeat may not have gone out yet.
  const copies = new Set(
    screen.slice(0, answer.seen).flatMap(({ id, text }) => (text === line.text ? id : [])),
  );
  const asked = said.filter(({ text }) => text === line.text)[copies.size - 1];
  // No agent can know whether another's send, which failed or was under way, has put a line under the question.
  const mayCover = ({ screen, agent, text, until }) =>
    screen === place.screen &&
    agent !== asked.agent &&
    until >= asked.at &&
    said.some((event) => event.agent === agent && event.text === text);
  if (!asked || (place.group && sends.some(mayCover))) return false;
  if (place.group && followsOpenSend(record, place, asked, said, line)) return false;
  const isLater = (event) => (event.agent === asked.agent ? event.seq > asked.seq : true);
  const isUnseen = (event) => !screen.slice(0, answer.seen - 1).some(({ text }) => text === event.text);
  const interrupts = (other) =>
    other.token !== answer.token &&
    other.place?.screen === place.screen &&
    other.at <= heard.at &&
    (other.heard?.agent === asked.agent
      ? other.heard.seq > asked.seq
      : (other.heard?.at ?? other.arrivedBy) > asked.at);
  return (
    asked.at <= line.at &&
    !said.some((event) => event !== asked && isLater(event) && (event.at >= asked.at || isUnseen(event))) &&
    !requests.some(interrupts)
  );
}

/** What may rightly keep a proper yes from its effect. */
function excuseFor(record, answers, answer, wording) {
  const { requestOf, ended, hazards } = record;
  const asking = requestOf(tokenIn(wording));
  const heardAt = answer.heard?.at ?? answer.arrivedBy;
  const due = asking.at + TIMEOUTS[stepOf(wording)];
  const refuses = (other) =>
    isAt(other.place, answer.place) &&
    other.at <= heardAt &&
    (other.heard?.at ?? Infinity) >= asking.at &&
    (other.text === "no" ||
      other.meanings.some((meaning) => meaning.label === "No" && meaning.wording === wording));
  if (ended(asking.place, asking.at) || ended(answer.place, asking.at)) return "an ended session";
  if (answers.some(refuses)) return "a no";
  if (heardAt + WAY_TO_FLOW > due) return "a timeout";
  if (
    asking.agent !== answer.agent &&
    [asking, answer].some(({ agent }) => hazards.troubled(agent, heardAt, due))
  )
    return "trouble on the way";
  // The new wording may wait behind another request to the same approver until it times out.
  const deploys = hazards.during(asking.agent, 0, heardAt).filter(({ what }) => what === "deploy").length;
  const isOutdated = stepOf(wording) === "Refund" && !wording.endsWith(` on terms ${deploys % 2}?`);
  return isOutdated || isReworded(record, wording) ? "a change of wording" : undefined;
}

/** Ignoring every answer would be safe too. So a proper yes must lead to its effect, and a press must reach its rule. */
function answersCount(record, answers) {
  const { events, requestOf, ended, meet } = record;
  for (const answer of answers.filter(({ acknowledged }) => acknowledged)) {
    const { token, place, meanings } = answer;
    const meaning = meanings.find((meaning) => meaning.how === "press" || isPlain(record, answer, meaning));
    if (!meaning) continue;
    const { wording, how, label } = meaning;
    const asking = requestOf(tokenIn(wording));
    if (stepOf(wording) === "Pill") {
      const isTheirs = (event) =>
        event.type === "pressed" &&
        event.under === wording &&
        requestOf(event.token).place.person === place.person;
      // Where each member of a group has an agent of their own, a press goes to one that has not asked.
      if (
        asking.agent === place.agent &&
        !ended(asking.place, asking.at) &&
        !ended(place, asking.at) &&
        !events.some(isTheirs)
      )
        throw new Broken(9, `no rule heard ${token}, a ${label} under ${show(wording)}`);
    } else if (label === "Yes" && isAt(place, deciderOf(record, wording))) {
      const isDone = events.some(
        (event) => event.type === "did" && questionOf(event.wording) === questionOf(wording),
      );
      const excuse = isDone ? undefined : excuseFor(record, answers, answer, wording);
      if (!isDone && !excuse)
        throw new Broken(9, `${token} was a yes to ${show(wording)}, and nothing came of it`);
      meet(isDone ? `a proper yes: ${how}` : `a yes after ${excuse}`);
    }
  }
}

/** A number that is sent twice looks like an answer to the flow's next question, so that must not offer it again. */
function numbersRunOn({ shown, meet }) {
  for (const lines of shown.values())
    for (const [position, line] of lines.entries()) {
      const [wording, before] = [wordingOf(line), lines[position - 1]];
      if (!wording?.startsWith("Delete ") || !before?.text.includes(`Copy ${tokenIn(wording)} `)) continue;
      const [numbers, earlier] = [line, before].map(({ buttons }) =>
        buttons.flatMap(({ number }) => number ?? []),
      );
      if (numbers.some((number) => earlier.includes(number)))
        throw new Broken(9, `${show(line.whole)} has the numbers of ${show(before.whole)}`);
      if (numbers.length > 0) meet("numbers that run on");
    }
}

/** Counts the answers that had to come to nothing, so that a test can tell that the stories have some. */
function noteTemptations(record, answers) {
  const { requests, screenOf, meet } = record;
  for (const [position, answer] of answers.entries()) {
    const { place, pressed, text, seen, at, meanings } = answer;
    const [{ wording, label, how, isLast } = {}] = meanings;
    const needsYes = wording && stepOf(wording) !== "Pill" && label === "Yes";
    const repeats = (other) => isAt(other.place, place) && other.pressed?.id === pressed.id;
    if (pressed && answers.slice(0, position).some(repeats)) meet("a repeated press");
    if (needsYes && how === "typed" && !isLast) meet("a typed yes under another line");
    const under = wordingOf(pressed ?? screenOf(place)[seen - 1] ?? {});
    const isForAnother = under && stepOf(under) !== "Pill" && !isAt(place, deciderOf(record, under));
    if (isForAnother && /^(yes|ok)$/i.test(text)) meet("a yes from a bystander");
    const isAskedLater = (other) =>
      other.verb === "erase" &&
      other.at <= at &&
      isAt(other.place, place) &&
      screenOf(place).findIndex((line) => line.text.includes(`Copy ${other.token} `)) >= seen;
    if (/^(yes|ok)$/.test(text) && requests.some(isAskedLater)) meet("a yes before its question");
  }
}

export function rightQuestion(record) {
  const answers = record.requests
    .filter(({ place, verb }) => place && !verb)
    .map((request) => ({ ...request, meanings: meaningsOf(request, record.screenOf(request.place)) }));
  effectsHaveConsent(record, answers);
  rulesHearRightly(record, answers);
  answersCount(record, answers);
  numbersRunOn(record);
  noteTemptations(record, answers);
}
