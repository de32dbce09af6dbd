// Stores something of every kind that version 0.2.0 can. Only ever add to it.
import { write } from "../clinic.ts";
import { office, Ping, Plan, Prescribe, PUBLIC_URL } from "./app.ts";

export const PICTURE = "GIF89a, a picture of a rash";
/** One more than a single step indexes, beyond the window. */
export const DIARY_LENGTH = 503;

export const call = (world, token, method, path, body = undefined) =>
  world.fetch(path, { method, headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) });

/** Opens the link in a reply, and signs in at the authorization server. */
export async function signIn({ world, auth }, reply, user) {
  const link = /\/mcp\/sign-in\/\S+/.exec(reply)[0];
  const { headers } = await world.fetch(link, { method: "POST" });
  const address = auth.consent(headers.get("location"), user).slice(PUBLIC_URL.length);
  await world.fetch(address, { headers: { cookie: headers.get("set-cookie").split(";")[0] } });
  await world.advance("1s");
}

/** Leaves a signal's id that the log has dropped, and enough newer ones to be indexed. */
async function ageLog({ world }) {
  await world.agent("clerk/main").send(Plan, { text: "ping" });
  await world.advance("9d");
  for (let n = 0; n < 80; n++)
    await world.agent("clerk/reader").send(Ping, { text: "" }, { id: `ping-${n}` });
}

async function talk({ world }, kept) {
  const ana = world.agent("aide/ana");
  const say = (text, options, ...script) => {
    world.model.script(...script);
    return ana.chat(text, { user: "ana", ...options });
  };
  await world.request("PUT", "/v1/types/aide/documents/returns", {
    text: "# Returns\n\nA refund takes 14 days.",
  });
  await ana.request("POST", "/chat", {
    text: "I am allergic to penicillin",
    user: "ana",
    timeZone: "Asia/Tokyo",
  });
  await ana.send(Prescribe, { patient: "ana", pill: "iron", zone: "Asia/Tokyo" });
  await world.advance("1d");
  await world.request("GET", "/v1/types/aide/facts/dose?pill=iron");
  kept.doseQuestion = ana.events.at(-1).data.question;

  await ana.request("POST", "/memory/local/ana", { text: "Prefers mornings", pinned: true });
  await say("I keep bees", {}, { tool: "add_note", input: { text: "Keeps bees" } }, "Noted.");
  await say(
    "Remind me",
    {},
    { tool: "set_reminder", input: { text: "Stretch", repeat: "daily", time: "18:00" } },
    "I will.",
  );
  await say("What is this?", {
    attachments: [{ mediaType: "image/gif", name: "rash.gif", data: btoa(PICTURE) }],
  });
  await ana.request("POST", "/memory/local/ana", { text: "Has called twice" });
  kept.audio = (
    await say("Any offers?", {}, { tool: "offers", input: { city: "Split" } }, "There is one.")
  ).audio;
  await world.fetch(kept.audio);

  world.model.script({ tool: "pay", input: { amount: 89 } });
  kept.payQuestion = (await world.agent("aide/bo").chat("Pay it", { user: "bo" })).messages[0].question;
  await world.agent("aide/cy").request("POST", "/sessions/cy/apply", { name: "booking", user: "cy" });
  await world.agent("aide/cy").chat("Mira", { user: "cy" });
  await world.agent("aide/di").chat("I want a person", { user: "di" });
  await world.agent("aide/di").request("POST", "/sessions/di/hold", { reason: "Legal" });
  await world.agent("aide/di").chat("Is anyone there?", { user: "di" });

  for (const text of ["I have a poodle", "It rains", "It snows", "It thaws", "It is warm"])
    await world.agent("companion/ana").chat(text, { user: "ana" });
  const body = { model: "diary/front", messages: [{ role: "user", content: "I have no name" }] };
  await world.request("POST", "/openai/v1/chat/completions", body);
}

async function useChannels({ world }, kept) {
  const codeFor = async (user) => (await world.request("POST", `/v1/people/${user}/link-codes`)).code;
  await write(world, "sms", "554", "Hello");
  await world.agent("aide/sms:554").send(Prescribe, { patient: "sms:554", pill: "zinc", zone: "UTC" });
  await write(world, "sms", "554", await codeFor("ana"));
  await write(world, "sms", "555", "Hello");
  await write(world, "sms", "556", "Hello");
  await write(world, "sms", "556", "STOP");
  await write(world, "sms", "557", "Hello all", { thread: "club" });
  await write(world, "hall", "ed", "The choir meets on Friday", { thread: "choir" });
  await world.agent("clerk/main").send(Plan, { text: "announce" });
  kept.linkCode = await codeFor("bo");
}

async function spendAndSignIn(parts, kept) {
  const { world, auth } = parts;
  const thrifty = world.agent("thrifty/1");
  await thrifty.chat("One");
  await thrifty.chat("Two").catch(() => {});

  const linkFor = async (user) => {
    world.model.script({ tool: "tracker__sign_in", input: {} });
    return (await world.agent("helper/desk").chat("Sign me in", { user })).reply;
  };
  await signIn(parts, await linkFor("ana"), "ana");
  [kept.mcpToken] = auth.issued;
  kept.signInReply = await linkFor("bo");
  kept.mcpClients = [...auth.clients.values()];
}

async function playCharacters({ world }) {
  await world.request("PUT", "/v1/models/own", {
    address: "https://models.example/v1",
    key: "key-for-tests",
  });
  await world.request("PUT", "/v1/characters/bard", { model: "own" });
  await world.request("PUT", "/v1/actions/give", {});
  await world.request("PUT", "/v1/characters/smith", { actions: ["give"] });
  await world.request("PUT", "/v1/interactors/ana", { title: "Captain" });
  const smith = world.agent("character/smith");
  await smith.request("PUT", "/handlers/game", { on: "action", timeout: "1h" });
  await smith.request("POST", "/act", { name: "give", target: "Ana" });

  const rex = world.agent("dog/rex");
  await rex.request("POST", "/sense", { text: "Rain on the roof", state: [1, 0] });
  await world.advance("10s");
  await rex.request("POST", "/reward", { value: 1, done: true });
  await rex.request("POST", "/sense", { text: "Rain on the roof", state: [0, 1] });
  await world.advance("10s");
  await rex.chat("The postman is late", { user: "ana" });
}

async function endTokensAndPeople({ world }, kept) {
  kept.tokens = {};
  for (const user of ["ana", "bo", "cy", "patient-90"])
    kept.tokens[user] = await world.request("POST", "/v1/tokens", { user, agents: ["*"], expiresIn: "30d" });
  for (const user of ["bo", "cy"])
    new world.WebSocket(`/v1/agents/aide/${user}/socket`, ["systole", `bearer.${kept.tokens[user].token}`]);
  await world.advance("1s");
  await world.request("DELETE", `/v1/tokens/${kept.tokens.ana.id}`);
  for (const user of ["patient-90", "patient-91", "patient-92", "patient-93"])
    await world.agent("aide/ward").chat(`I am ${user}`, { user, id: "first" });
  await world.advance("5s");
  await world.request("DELETE", "/v1/people/patient-90");
}

/** Gives a session that is too long to be indexed at once. */
async function longDiary({ world }) {
  const diary = world.agent("diary/ana");
  await diary.chat("Dear diary", { user: "ana" });
  const { checksum, ...file } = await diary.request("GET", "/sessions/ana/export?format=json");
  const [{ at, user, status }] = file.session.turns;
  const texts = Array.from({ length: DIARY_LENGTH }, (_, n) => (n === 0 ? "I saw a kingfisher" : `Day ${n}`));
  file.session.turns = texts.map((text) => ({ at, user, status, text, lines: [] }));
  return file;
}

/** Leaves a job of every kind in mid-work: first the services stop answering, and then the network fails. */
async function leaveWork(parts, kept) {
  const { world, outside } = parts;
  const diary = await longDiary(parts);
  await world.agent("clerk/main").chat("I want a refund", { user: "hal" });
  await world.agent("clerk/old").send(Ping, { text: "" });
  await world.request("POST", "/v1/types/thrifty/pause");
  kept.cursor = (await world.request("POST", "/v1/sync", {})).cursor;
  const sync = (...calls) => world.request("POST", "/v1/sync", { cursor: kept.cursor, calls, poll: false });
  const signal = (type, text) => ({ agent: "clerk/main", route: "signals", body: { type, data: { text } } });
  await sync(signal("ping", "early"), signal("plan", "In a rush"));
  await sync({ ...signal("ping", ""), agent: "clerk/gone" });
  await world.agent("clerk/gone").request("DELETE", "");
  const rushAt = world.now + 60_000;

  await world.advance("45s");
  world.model.script(() => {
    outside.isStuck = true;
    return "A reply.";
  });
  await world.agent("companion/ana").chat("I am learning the cello", { user: "ana" });
  await world.agent("dog/rex").request("POST", "/act", { name: "bark", target: "postman" });
  await world.agent("cat/tom").request("POST", "/sense", { present: ["mouse"] });
  const voice = { mediaType: "audio/ogg", data: btoa("OggS a voice note") };
  await sync(
    { agent: "aide/flo", route: "chat", body: { text: "", user: "flo", attachments: [voice] } },
    { agent: "aide/gus", route: "chat", body: { text: "Are you slow?", user: "gus" } },
  );

  await world.advance(rushAt - world.now - 1000);
  await world.agent("clerk/front").send(Plan, { text: "erase" });
  let callsLeft = 1;
  world.faults.request = () => (callsLeft-- > 0 ? undefined : { lost: "request" });
  await world.request("DELETE", `/v1/tokens/${kept.tokens.cy.id}`);
  await world.advance(rushAt - world.now);
  callsLeft = 1;
  await world.agent("diary/ana").request("PUT", "/sessions/ana", diary);
}

/** Gives the files to keep. `office.json` has what people hold outside the app, such as tokens and links. */
export async function tellOfficeStory() {
  const parts = office();
  const { fetch } = globalThis;
  globalThis.fetch = parts.fetch;
  const kept = {};
  try {
    for (const chapter of [
      ageLog,
      talk,
      spendAndSignIn,
      playCharacters,
      endTokensAndPeople,
      useChannels,
      leaveWork,
    ])
      await chapter(parts, kept);
  } finally {
    globalThis.fetch = fetch;
  }
  if (parts.world.errors.length > 0) throw new Error(`The runtime logged: ${parts.world.errors.join("\n")}`);
  return { ...parts.save(), "office.json": `${JSON.stringify(kept, null, 2)}\n` };
}
