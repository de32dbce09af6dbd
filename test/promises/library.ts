// The app whose stored data is kept, and the story that makes that data. Only ever add to either:
// the data of every released version has to go on under this code.
import {
  agent,
  characters,
  createApp,
  every,
  fact,
  flow,
  Heartbeat,
  route,
  rule,
  SystoleError,
  signal,
  task,
} from "systole";
import { z } from "zod";

const Book = z.object({ title: z.string() });
export const Borrow = signal("borrow", Book.extend({ email: z.string() }));
export const Return = signal("return", Book);
export const Arrived = signal("arrived", Book, { key: ({ title }) => title });
export const Reminder = signal("reminder", Book);
export const Loan = fact("loan", Book.extend({ at: z.number() }), { key: "title" });
export const Busy = fact("busy", z.object({}));
export const Hold = fact("hold", Book.extend({ until: z.number() }), { expires: ({ until }) => until });

export function library() {
  /** The world outside: what reached it, and whether it answers. */
  const outside = { up: true, letters: [], orders: [], lookups: [] };
  const post = (recipient) => ({ to: { channel: "post", recipient } });

  const order = flow("order", { waitsFor: [Arrived] }, async (chat) => {
    const title = await chat.ask("title", "Which book?");
    const placed = await chat.step("place", ({ key }) => ({
      number: outside.orders.push(key),
      on: new Date(0),
      tags: new Set(["new"]),
    }));
    const copies = await chat.ask("copies", "How many?", z.int());
    const arrived = await chat.waitFor("arrival", Arrived, title, { timeout: "10d" });
    await chat.say(
      "end",
      `${copies} of ${title}, ${[...placed.tags]} in ${placed.on.getUTCFullYear()}: ${arrived ? "here" : "late"}.`,
    );
  });

  const lookUp = task("look up", Book, async ({ title }, run) => {
    await run.step("first", () => outside.lookups.push("first"));
    await run.step("second", () => (outside.up ? outside.lookups.push("second") : new Promise(() => {})));
    return title;
  });

  const lender = agent("lender", {
    flows: [order],
    tasks: [lookUp],
    facts: [Hold],
    heartbeat: every("7d"),
    routes: [route(Return).toConnection("title", ({ title }) => title)],
    rules: [
      rule("lend")
        .on("borrow", Borrow)
        .do(({ borrow: { title, email } }, self) => {
          self.insert(Loan, { title, at: self.now });
          self.insert(Hold, { title, until: self.now + 86_400_000 });
          self.connect("title", title);
          self.schedule(Reminder, { title }, { after: "2d", key: title });
          self.say(`You have ${title}.`, post(email));
          self.start(lookUp, { title });
        }),
      rule("remind")
        .on("reminder", Reminder)
        .do(({ reminder }, self) => self.emit("reminded", reminder)),
      rule("overdue")
        .match("loan", Loan)
        .after("3d", ({ loan }) => loan.at)
        .do(({ loan }, self) => self.emit("overdue", loan.title)),
      rule("busy")
        .match("loan", Loan)
        .derive(Busy, () => ({})),
      rule("take back")
        .on("returned", Return)
        .match("loan", Loan, ({ returned }) => ({ title: returned.title }))
        .do(({ loan }, self) => self.retract(loan)),
      rule("looked up")
        .on("done", lookUp.done)
        .do(({ done }, self) => self.emit("found", done.result)),
      rule("beat")
        .on("beat", Heartbeat)
        .do((_, self) => self.emit("beat")),
    ],
  });

  async function send({ to, text, id }) {
    if (to.recipient === "nobody" && !outside.up) throw new SystoleError("refused", "No such address.");
    if (!outside.up) throw new Error("The post is closed.");
    outside.letters.push({ to: to.recipient, text, id });
  }

  return { outside, app: createApp({ agents: [lender, characters()], channels: [{ name: "post", send }] }) };
}

export const ENV = { SYSTOLE_TOKEN: "token-for-tests" };
export const FORMATS = ["full", "partial", "json"];

/** Leaves work of every kind half done. It gives the files that a user may have kept. */
export async function tellStory(world, outside) {
  await world.request("PUT", "/v1/actions/wave", { synonyms: ["greet"] });
  await world.request("PUT", "/v1/characters/owl", {
    actions: ["wave"],
    hiddenPrompt: "You guard the books.",
  });
  await world.agent("character/owl").chat("My name is Ana.", { user: "ana" });

  const desk = world.agent("lender/desk");
  for (const [user, answers] of [
    ["ana", ["Emma"]],
    ["bo", ["Ulysses", "2"]],
    ["cy", ["Beloved", "3"]],
  ]) {
    await desk.request("POST", `/sessions/${user}/apply`, { name: "order", user });
    for (const text of answers) await desk.chat(text, { user, id: text });
  }
  await desk.send(Arrived, { title: "Emma" });

  await world.agent("lender/gone").send(Reminder, { title: "Dracula" }, { id: "before the end" });
  await world.agent("lender/gone").delete();
  await world.agent("lender/paused").send(Reminder, { title: "Walden" });
  await world.agent("lender/paused").request("POST", "/pause");
  await world.agent("lender/paused").send(Reminder, { title: "Held" });

  outside.up = false;
  await world.agent("lender/returns").send(Borrow, { title: "Kim", email: "nobody" });
  await world.agent("lender/main").send(Borrow, { title: "L'Étranger", email: "ana" }, { id: "loan-1" });
  await world.advance("5s");

  const files = {
    "token.txt": `${(await world.request("POST", "/v1/tokens", { user: "ana", agents: ["*"] })).token}\n`,
  };
  for (const format of FORMATS) {
    const headers = { authorization: `Bearer ${ENV.SYSTOLE_TOKEN}` };
    const response = await world.fetch(`/v1/agents/lender/desk/sessions/ana/export?format=${format}`, {
      headers,
    });
    files[`session-${format}.json`] = await response.text();
  }
  return { ...files, "world.sql": world.save() };
}
