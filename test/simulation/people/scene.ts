import { DESK, EXPERT, EXPERT_OWNER, onChannel, overHttp, PEOPLE, SMITH } from "./places.ts";

const at = (channel, group) => (person) => onChannel(person, channel, group);
const chatWith = (agent) => (person) => overHttp(person, agent);
const ticket = (person) => overHttp(person, DESK, `${person}/ticket`);

/**
 * A scene's doors lead to the same agents, so that what comes through them can be mixed up. A story has the `main`
 * ones and some `others`, and makes the scene's own `moves` often.
 */
const SCENES = [
  {
    main: [at("tap"), at("tap", "club")],
    others: [chatWith("aide/tap:ana")],
    moves: ["move to a group", "talk at once"],
  },
  {
    main: [at("tap")],
    others: [at("sms"), chatWith("aide/tap:ana"), chatWith("aide/ana")],
    moves: ["refund"],
  },
  { main: [at("hall", "club")], others: [at("hall"), at("hall", "choir"), chatWith(DESK)], moves: ["pill"] },
  { main: [ticket], others: [chatWith(DESK), at("hall"), at("wire")], moves: ["echo", "erase and hurry"] },
  { main: [at("sms")], others: [at("wire")], moves: ["erase", "pill"] },
  { main: [chatWith(SMITH)], others: [at("inn", "club")], moves: ["chat", "withdraw a held message"] },
  {
    main: [chatWith(SMITH), at("inn")],
    others: [at("inn", "club")],
    moves: ["chat", "line to one person", "withdraw a held message"],
  },
];

/** Picks who takes part and where, and names the owners. It runs before any fault can strike. */
export async function setScene({ callers, crowd, seed }, { pick, chance }) {
  // Scenes take turns, so that a short run has them all.
  const { main, others, moves } = SCENES[seed % SCENES.length];
  const open = [...main, ...others.filter(() => chance(0.5))];
  const people = PEOPLE.slice(0, pick([2, 2, 3]));
  const deskOwner = pick([undefined, undefined, overHttp("ana", DESK), onChannel("ana", "hall")]);
  await crowd.signIn();
  await callers.call("PUT", "/v1/characters/smith", {});
  await callers.call("PUT", `/v1/agents/${EXPERT}/owner`, { user: EXPERT_OWNER });
  const owner = deskOwner?.channel ? { contact: { channel: "hall", recipient: "ana" } } : { user: "ana" };
  if (deskOwner) await callers.call("PUT", `/v1/agents/${DESK}/owner`, owner);
  return { people, places: open.flatMap((door) => people.map(door)), deskOwner, moves };
}
