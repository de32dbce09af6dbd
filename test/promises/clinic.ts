// An app with several people, and the story that each version stores it with. Only ever add to either.
import { agent, characters, createApp, every, flow, Heartbeat, rule, signal, skill } from "systole";
import { z } from "zod";

export const Ask = signal("ask", z.object({ text: z.string(), buttons: z.array(z.string()).optional() }));

export function clinic() {
  /** The world outside: what each person and group was sent, and what was paid. */
  const outside = { sent: [], paid: [] };
  const pay = skill(
    "pay",
    {
      description: "",
      input: z.object({ amount: z.number() }),
      pattern: /pay (?<amount>\d+)/,
      auto: true,
      usesDraft: false,
      approval: {},
    },
    ({ input }) => void outside.paid.push(input.amount),
  );
  const leave = flow("leave", async (chat) => {
    await chat.say("end", `Leaves: ${await chat.confirm("sure", "Leave the clinic?")}`);
  });
  const refund = flow("refund", async (chat) => {
    await chat.say(
      "end",
      `Refunded: ${(await chat.approval("boss", "Refund it?", { from: "kim" })).approved}`,
    );
  });
  const patient = agent("patient", {
    heartbeat: every("1d"),
    flows: [leave, refund],
    skills: [pay],
    rules: [
      rule("remind")
        .on("beat", Heartbeat)
        .do((_, self) => self.say(`Pill for ${self.address.id}.`)),
      rule("ask")
        .on("ask", Ask)
        .do(({ ask: { text, buttons } }, self) => self.say(text, { buttons })),
    ],
  });
  const character = characters();
  const channel = (name, leadsTo, more = {}) => ({
    name,
    leadsTo,
    verify: () => true,
    parse({ body }, { now }) {
      const { id, from, thread, ...rest } = JSON.parse(new TextDecoder().decode(body));
      return {
        updates: [
          { kind: "message", id, from: { recipient: from, thread }, ...rest, source: { id, at: now } },
        ],
      };
    },
    send: async ({ to, text }) => outside.sent.push(`${to.thread ?? to.recipient}: ${text}`),
    ...more,
  });
  const byPhone = (route) =>
    route.toConnection("phone", ({ contact }) => contact.recipient, { create: true });
  const channels = [
    channel("app", { agent: patient }),
    channel("sms", { agent: patient, route: byPhone }, { buttons: { count: 0, length: 0 } }),
    channel("game", { agent: character, route: (route) => route.to("owl") }),
  ];
  return { outside, app: createApp({ agents: [patient, character], channels }) };
}

export async function write(world, channel, from, text, more = {}) {
  const body = JSON.stringify({ id: `${from} ${text} ${world.now}`, from, text, ...more });
  await world.fetch(`/channels/${channel}`, { method: "POST", body });
}

/** Leaves agents whose last writer is not their owner, and questions of every kind open. */
export async function tellClinicStory(world) {
  const apply = (id, session, name, user) =>
    world
      .agent(`patient/${id}`)
      .request("POST", `/sessions/${encodeURIComponent(session)}/apply`, { name, user });

  await write(world, "app", "ana", "Hello");
  await write(world, "app", "ana", "Hello all", { thread: "club" });
  await write(world, "app", "bo", "Hello");
  await world.agent("patient/app:bo").chat("Hello", { user: "nurse" });
  await write(world, "app", "cy", "Hello all", { thread: "club" });
  await write(world, "sms", "555", "Hello");
  for (const user of ["di", "nurse"]) await world.agent("patient/di").chat("Hello", { user });
  for (const user of ["ed", "flo"]) await world.agent("patient/ward").chat("Hello", { user });
  await world.agent("patient/lobby").chat("Hello", { user: "ed" });

  await apply("app:bo", "app::bo:", "leave");
  await write(world, "sms", "556", "Hello");
  await write(world, "sms", "556", "pay 5");
  await apply("gus", "gus", "leave", "gus");
  await world.agent("patient/gus").send(Ask, { text: "Did you sleep well?" });
  await apply("hal", "hal", "refund", "hal");
  await apply("ivy", "ivy", "leave", "ivy");
  await world.agent("patient/ivy").request("POST", "/pause");
  await world.agent("patient/ivy").chat("yes", { user: "ivy" });

  await world.request("PUT", "/v1/characters/owl", {});
  await write(world, "game", "ana", "My secret");
  await world.agent("character/owl").request("POST", "/lines", { text: "A secret line", user: "ed" });
  await world.agent("character/owl").chat("The bridge is down", { user: "ed" });
  await world.advance("1m");
  return world.save();
}
