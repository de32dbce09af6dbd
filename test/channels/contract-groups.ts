// What is private stays out of groups, and out of other people's prompts.
import { expect, test } from "vitest";
import { aideApp } from "./app.ts";
import { castOn } from "./people.ts";

const SECRET = "My secret is marzipan";

export function groupContract(fake, start) {
  test.runIf(fake.inGroup)(
    "after a mention in a group a reminder stays private, and the group's prompt has nothing private",
    async () => {
      const { person, group, promptFor } = castOn(await start(), fake);
      const [ana, club] = [person(), group()];
      await ana.writes(SECRET);
      await ana.sees(`You said: ${SECRET}`);
      await ana.mentions(club, "Hello all");
      await club.sees("You said: Hello all");
      await ana.aide.send("say", { text: "Take your pill" });
      await ana.sees("Take your pill");
      await ana.mentions(club, "What is new");
      await club.sees("You said: What is new");
      expect(promptFor("What is new")).toMatch(/In a group\..*Hello all/s);
      expect(promptFor("What is new")).not.toMatch(/marzipan|pill|In private/);
      await ana.writes("And between us");
      await ana.sees("You said: And between us");
      expect(promptFor("And between us")).toMatch(/In private\. My secret is marzipan.*Take your pill/s);
    },
  );
}

export function timedGroupContract(fake, start) {
  const shared = () =>
    castOn(start({ app: aideApp(fake.name, { route: (route) => route.to("hall") }) }), fake);

  test("a direct message never enters global memory, and an ordinary HTTP chat does", async () => {
    const { person, agentAt, promptFor } = shared();
    const [ana, bo, hall] = [person(), person(), agentAt("aide/hall")];
    await ana.writes("I owe walnuts");
    await ana.sees("You said: I owe walnuts");
    await hall.request("POST", "/chat", { user: "cy", text: "I sell almonds" });
    await bo.writes("Any news");
    expect(promptFor("Any news")).toContain("almonds");
    expect([promptFor("Any news"), promptFor("I sell almonds")].join()).not.toContain("walnuts");
    expect((await hall.request("GET", "/memory/global")).items).toMatchObject([{ user: "cy" }]);
  });

  test.runIf(fake.inGroup)(
    "on a shared agent a group's prompt has what its members said there, and nothing from elsewhere",
    async () => {
      const { person, group, agentAt, promptFor } = shared();
      const [ana, bo, club, choir] = [person(), person(), group(), group()];
      await ana.writes(SECRET);
      await bo.writes("I owe walnuts");
      await agentAt("aide/hall").request("POST", "/chat", { user: "cy", text: "I sell almonds" });
      await ana.mentions(choir, "We sing carols");
      await ana.mentions(club, "I bring plums");
      await bo.mentions(club, "Who brings what");
      await club.sees("You said: I bring plums", "You said: Who brings what");
      expect(promptFor("Who brings what")).toMatch(/In a group\..*I bring plums/s);
      expect(promptFor("Who brings what")).not.toMatch(/marzipan|walnuts|almonds|carols/);
    },
  );

  test.runIf(fake.inPrivateThread)("a thread of a private chat is no group", async () => {
    const { person, post, screenAt, promptFor } = castOn(start(), fake);
    const ana = person();
    await ana.writes(SECRET);
    const { update, place } = fake.inPrivateThread(ana.recipient, "In a thread");
    await post(update);
    await ana.aide.send("say", { text: "Did you take it?", buttons: ["Taken"], data: "pill" });
    const thread = screenAt(place);
    const [, reminder] = await thread.sees("You said: In a thread", "Did you take it?");
    await ana.presses(reminder, "Taken");
    await thread.sees("Noted pill: Taken");
    expect(promptFor("In a thread")).toContain("In private. My secret is marzipan");
    expect((await ana.aide.request("GET", "/memory/global")).items).toEqual([]);
  });

  test.runIf(fake.name === "discord").for(["group DM", "DM between two people"])(
    "a %s is a group",
    async (kind) => {
      const { person, group, promptFor } = castOn(start(), fake);
      const [ana, friends] = [person(), group(kind)];
      await ana.writes(SECRET);
      await ana.mentions(friends, "Hello all");
      await ana.aide.send("say", { text: "Take your pill" });
      await friends.sees("You said: Hello all");
      await ana.sees(`You said: ${SECRET}`, "Take your pill");
      expect(promptFor("Hello all")).toContain("In a group.");
      expect(promptFor("Hello all")).not.toContain("marzipan");
    },
  );

  test("a yes that is written among other people answers no private question", async () => {
    const { person, group, post } = castOn(start(), fake);
    const ana = person();
    await ana.writes("Close");
    await ana.sees("A copy of your data?");
    await (fake.inGroup ? ana.mentions(group(), "yes") : post(fake.amongOthers(ana.recipient, "yes")));
    await ana.sees();
    await ana.writes("yes");
    await ana.sees("Delete your account?");
  });
}
