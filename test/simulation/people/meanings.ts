// What a message means, told from its writer's screen alone. Nothing here reads the runtime's ids or records.

/** A platform's clock may be this far off, so a line that comes this soon after a message may have come before it. */
const CLOCK_TOLERANCE = 2000;
const LABELS = { yes: "Yes", ok: "Yes", no: "No" };

/** A line's question, without the reason that may stand before it. */
export const wordingOf = ({ text }) => /\b[A-Z]\w+ t\d+ \w+( on terms \d)?\?$/.exec(text)?.[0];

/**
 * The states of its screen that a message may be judged by: the one in which it was written, and those until it
 * arrived. A request over HTTP does not say when it was written, so there no runtime can tell them apart.
 */
function viewsOf({ place, seen, at, arrivedBy, heard }, screen) {
  const until = place.channel ? Math.min(arrivedBy, at + CLOCK_TOLERANCE) : arrivedBy;
  const isBeforeHearing = ({ committed }) => !heard || committed[place.agent] < heard.seq;
  const later = screen.slice(seen).filter((line) => line.at <= until && isBeforeHearing(line));
  return Array.from({ length: later.length + 1 }, (_, more) => screen.slice(0, seen + more));
}

/** In a group, a flow's question to another member does not take the place of one's own. A rule's is for all. */
function isPutTo({ person, group }, line) {
  const [step, , marker] = wordingOf(line)?.split(" ") ?? [];
  return step !== undefined && (!group || step === "Pill" || marker.startsWith(`${person}_`));
}

function meaningIn(view, { text, place }) {
  const numbered = view.findLast(({ buttons }) => buttons.some(({ number }) => number === text));
  const question = numbered ?? (LABELS[text] && view.findLast((line) => isPutTo(place, line)));
  if (!question) return [];
  const label = numbered ? numbered.buttons.find(({ number }) => number === text).label : LABELS[text];
  const isLast = question === view.at(-1);
  return { line: question, wording: wordingOf(question), label, how: numbered ? "number" : "typed", isLast };
}

/** Each `{ line, wording, label, how, isLast }` that a message can be taken for. */
export function meaningsOf(request, screen) {
  const { pressed, text } = request;
  if (pressed) return [{ line: pressed, wording: wordingOf(pressed), label: text, how: "press" }];
  return viewsOf(request, screen).flatMap((view) => meaningIn(view, request));
}

/** A typed yes is consent only while its question is the last thing said. */
export const isConsent = ({ label, how, isLast }) => label === "Yes" && (how !== "typed" || isLast);
