// Whom a line reaches when no person caused it, and where.
import { expect, test } from "vitest";
import { aideApp } from "./app.ts";
import { castOn } from "./people.ts";

export function timedOwnerContract(fake, start) {
  const byConnection = (value) =>
    castOn(
      start({
        app: aideApp(fake.name, { route: (route) => route.toConnection("line", value, { create: true }) }),
      }),
      fake,
    );

  async function onlyAgentOf({ world, request, agentAt }) {
    await world.advance("10s");
    const { items } = await request("GET", "/v1/agents");
    expect(items).toHaveLength(1);
    return agentAt(`aide/${items[0].id}`);
  }

  test.for([
    ["they write on the web", ({ user }) => user],
    ["a nurse writes to their agent", () => "nurse"],
  ])("reminders go on reaching a person on the channel after %s", async ([, writerFor]) => {
    const { world, acquaintance } = castOn(start(), fake);
    const ana = await acquaintance();
    await ana.aide.send("say", { text: "Take your pill", after: "1h" });
    await ana.aide.request("POST", "/chat", { user: writerFor(ana), text: "From the web" });
    await world.advance("1h");
    await ana.sees("Take your pill");
    expect((await ana.aide.noted("message")).at(-1)).toMatchObject({
      text: "Take your pill",
      user: ana.user,
    });
  });

  test("a nurse who writes to a person's agent on the same channel does not get their reminders", async () => {
    const patient = { id: undefined };
    const app = aideApp(fake.name, { route: (route) => route.to(({ user }) => patient.id ?? user) });
    const { acquaintance } = castOn(start({ app }), fake);
    const ana = await acquaintance();
    patient.id = ana.user;
    const nurse = await acquaintance();
    await ana.aide.send("say", { text: "Take your pill" });
    await ana.sees("Take your pill");
    await nurse.sees();
  });

  test.runIf(fake.inGroup)(
    "an owner who has written only in groups is not reached there: rules hear of it, with one dead letter",
    async () => {
      const { person, group } = castOn(start(), fake);
      const [ana, club] = [person(), group()];
      await ana.mentions(club, "Hello all");
      for (const text of ["First pill", "Second pill"]) await ana.aide.send("say", { text });
      await club.sees("You said: Hello all");
      await ana.sees();
      expect(await ana.aide.noted("undelivered")).toMatchObject([
        { text: "First pill", error: { code: "no_owner" } },
        { text: "Second pill", error: { code: "no_owner" } },
      ]);
      expect(await ana.aide.deadLetters()).toMatchObject([
        { error: { detail: expect.stringContaining("only in groups") } },
      ]);

      await ana.writes("Hello");
      await ana.aide.send("say", { text: "Third pill" });
      await ana.sees("You said: Hello", "Third pill");
      await club.sees();
    },
  );

  test("the only writer to a shared agent is not its owner", async () => {
    const app = aideApp(fake.name, { route: (route) => route.to("hall") });
    const { acquaintance, agentAt } = castOn(start({ app }), fake);
    const [ana, hall] = [await acquaintance(), agentAt("aide/hall")];
    for (const text of ["Sales are down", "Sales are up"]) await hall.send("say", { text });
    await ana.sees();
    expect(await hall.deadLetters()).toMatchObject([{ error: { code: "no_owner" } }]);
  });

  test.for([
    ["recipient", ({ contact }) => contact.recipient],
    ["user", ({ user }) => user],
  ])("an agent that a connection makes for one %s is theirs", async ([, value]) => {
    const cast = byConnection(value);
    const ana = await cast.acquaintance();
    const aide = await onlyAgentOf(cast);
    await aide.request("POST", "/chat", { user: "nurse", text: "From the web" });
    await aide.send("say", { text: "Take your pill" });
    await ana.sees("Take your pill");
    expect(await aide.deadLetters()).toEqual([]);
  });

  test.runIf(fake.inGroup)(
    "an agent that a connection makes for a group is not its first writer's",
    async () => {
      const cast = byConnection(({ contact }) => contact.thread);
      const [ana, bo, club] = [cast.person(), cast.person(), cast.group()];
      await ana.mentions(club, "One");
      const aide = await onlyAgentOf(cast);
      await bo.mentions(club, "Two");
      await aide.send("say", { text: "Dues are late" });
      await club.sees("You said: One", "You said: Two");
      await Promise.all([ana.sees(), bo.sees()]);
      expect(await aide.deadLetters()).toMatchObject([
        { error: { detail: expect.stringContaining("has no owner") } },
      ]);
    },
  );
}
