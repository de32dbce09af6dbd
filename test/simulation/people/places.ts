export const PEOPLE = ["ana", "bo", "cy"];
export const DESK = "desk/main";
export const SMITH = "character/smith";
export const EXPERT = "expert/main";
/** She never writes, so whatever reaches her was meant for an owner. */
export const EXPERT_OWNER = "olga";

/** One that leads to a type gives each person an agent of their own. Without buttons, choices are numbered. */
export const CHANNELS = {
  tap: { leadsTo: "aide", buttons: 3 },
  sms: { leadsTo: "aide", buttons: 0 },
  hall: { leadsTo: DESK, buttons: 3 },
  wire: { leadsTo: DESK, buttons: 0 },
  inn: { leadsTo: SMITH, buttons: 3 },
};

/** A person at a channel, alone or in a group. All who have the same `screen` see the same lines. */
export function onChannel(person, channel, thread = undefined) {
  const { leadsTo } = CHANNELS[channel];
  const user = `${channel}:${person}`;
  const group = thread && `${channel}_${thread}`;
  return {
    person,
    user,
    channel,
    thread,
    group,
    agent: leadsTo.includes("/") ? leadsTo : `${leadsTo}/${user}`,
    session: `${channel}::${person}:${thread ?? ""}`,
    screen: group ?? user,
  };
}

/** A person in one of their sessions over HTTP. */
export function overHttp(person, agent, session = person) {
  return { person, user: person, agent, session, screen: `${agent} ${session}` };
}

export const AGENTS = [
  DESK,
  SMITH,
  EXPERT,
  "aide/ana",
  ...PEOPLE.flatMap((person) => ["tap", "sms"].map((channel) => onChannel(person, channel).agent)),
];
