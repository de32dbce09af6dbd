// A press answers the question that it was under, once. On SMS a press is the choice's number.
import { expect, test } from "vitest";
import { aideApp } from "./app.ts";
import { castOn, OUTDATED } from "./people.ts";

export function pressContract(fake, start) {
  async function askedForCopy() {
    const cast = castOn(await start(), fake);
    const ana = cast.person();
    await ana.writes("Close");
    const [copy] = await ana.sees("A copy of your data?");
    return { ...cast, ana, copy };
  }

  test("a second tap on Yes does not answer the question that follows", async () => {
    const { ana, copy } = await askedForCopy();
    await ana.presses(copy, "Yes");
    const [deletion] = await ana.sees("Delete your account?");
    await ana.presses(copy, "Yes");
    await ana.sees(OUTDATED);
    await ana.presses(deletion, "No");
    await ana.sees("Copy: true. Deleted: false.");
  });

  test("two taps on Yes at once answer one question", async () => {
    const { ana, copy } = await askedForCopy();
    await Promise.all([ana.presses(copy, "Yes"), ana.presses(copy, "Yes")]);
    // Which of the two lines comes first depends on how far the flow has got when the second tap arrives.
    const either = expect.stringMatching(/^Delete your account\?$|^That button/);
    const shown = await ana.sees(either, either);
    const deletion = shown.find(({ text }) => text !== OUTDATED);
    expect(shown.filter((line) => line !== deletion).map(({ text }) => text)).toEqual([OUTDATED]);
    await ana.presses(deletion, "No");
    await ana.sees("Copy: true. Deleted: false.");
  });

  test("a rule learns which of two reminders was pressed and its value, once for each", async () => {
    const ana = await castOn(await start(), fake).acquaintance();
    for (const [data, mg] of [
      ["morning", 5],
      ["evening", 20],
    ])
      await ana.aide.send("say", {
        text: `The ${data} pill`,
        data,
        buttons: [{ label: "Taken", value: { mg } }, "Skip"],
      });
    const [morning, evening] = await ana.sees("The morning pill", "The evening pill");
    await ana.presses(morning, "Taken");
    await ana.sees("Noted morning: Taken");
    // A number that is no longer a choice is an ordinary message.
    if (fake.oldPress) {
      await ana.presses(morning, "Skip");
      await ana.sees(OUTDATED);
    }
    await ana.presses(evening, "Taken");
    await ana.sees("Noted evening: Taken");
    const presses = await ana.aide.noted("pressed");
    expect(presses).toMatchObject([
      { text: "The morning pill", data: "morning", label: "Taken", value: { mg: 5 } },
      { text: "The evening pill", data: "evening", label: "Taken", value: { mg: 20 } },
    ]);
    expect(presses[0].question).not.toBe(presses[1].question);
  });
}

export function timedPressContract(fake, start) {
  const routed = (route) => castOn(start({ app: aideApp(fake.name, { route }) }), fake);
  const toHall = (route) => route.to("hall");

  test("a press after its question's timeout answers nothing, also after a restart", async () => {
    const { world, person } = castOn(start(), fake);
    const ana = person();
    await ana.writes("Close");
    await world.advance("1h");
    const [copy, deletion] = await ana.sees("A copy of your data?", "Delete your account?");
    world.crash();
    await ana.presses(copy, "Yes");
    await ana.sees(OUTDATED);
    await ana.presses(deletion, "No");
    await ana.sees("Copy: null. Deleted: false.");
  });

  test.runIf(fake.oldPress)(
    "a press from an earlier run of a flow does not answer the same question in the next",
    async () => {
      const ana = castOn(start(), fake).person();
      await ana.writes("Close");
      const [earlier] = await ana.sees("A copy of your data?");
      await ana.writes("stop");
      await ana.writes("Close");
      const [, copy] = await ana.sees("Okay, I have stopped.", "A copy of your data?");
      await ana.presses(earlier, "Yes");
      await ana.sees(OUTDATED);
      await ana.presses(copy, "Yes");
      await ana.sees("Delete your account?");
    },
  );

  test.runIf(fake.inGroup).for([
    ["their own agents", undefined],
    ["a shared agent", toHall],
  ])("in a group of people with %s, only the one whom a flow asked can answer it", async ([, route]) => {
    const { person, group } = routed(route);
    const [ana, bo, club] = [person(), person(), group()];
    await ana.mentions(club, "Close");
    const [copy] = await club.sees("A copy of your data?");
    await bo.presses(copy, "Yes");
    await bo.mentions(club, "yes");
    await club.sees(OUTDATED, "You said: yes");
    await ana.presses(copy, "No");
    const [deletion] = await club.sees("Delete your account?");
    await ana.presses(deletion, "No");
    await club.sees("Copy: false. Deleted: false.");
    await Promise.all([ana.sees(), bo.sees()]);
  });

  test.runIf(fake.inGroup)(
    "a press on another member's question does not answer the presser's own",
    async () => {
      const { person, group } = routed(toHall);
      const [ana, bo, club] = [person(), person(), group()];
      for (const member of [ana, bo]) await member.mentions(club, "Close");
      const [hers, his] = await club.sees("A copy of your data?", "A copy of your data?");
      await bo.presses(hers, "Yes");
      await club.sees(OUTDATED);
      await bo.presses(his, "Yes");
      await ana.presses(hers, "Yes");
      await club.sees("Delete your account?", "Delete your account?");
    },
  );

  test.runIf(fake.inGroup)(
    "on a shared agent, a rule's buttons in a group count once for each member",
    async () => {
      const { person, group, agentAt } = routed(toHall);
      const [ana, bo, club] = [person(), person(), group()];
      await ana.mentions(club, "Poll");
      const [poll] = await club.sees("Lunch?");
      for (const [member, label] of [
        [bo, "Soup"],
        [bo, "Salad"],
        [ana, "Salad"],
        [ana, "Salad"],
      ])
        await member.presses(poll, label);
      await club.sees("Noted lunch: Soup", OUTDATED, "Noted lunch: Salad", OUTDATED);
      expect(await agentAt("aide/hall").noted("pressed")).toMatchObject([
        { user: bo.user, value: "Soup" },
        { user: ana.user, value: "Salad" },
      ]);
    },
  );

  test.for(["oldPress", "templatePress"].filter((kind) => fake[kind]))(
    "a button without an id of ours (%s) answers no newer question",
    async (kind) => {
      const { person, post } = castOn(start(), fake);
      const ana = person();
      await ana.writes("Close");
      await ana.sees("A copy of your data?");
      await post(fake[kind](ana.recipient, "Yes"));
      const [, copy] = await ana.sees("You said: Yes", "A copy of your data?");
      await ana.presses(copy, "No");
      await ana.writes("no");
      await ana.sees("Delete your account?", "Copy: false. Deleted: false.");

      await ana.aide.send("say", { text: "The evening pill", buttons: ["Taken"], data: "evening" });
      await post(fake[kind](ana.recipient, "Taken"));
      await ana.sees("The evening pill", "You said: Taken");
    },
  );

  test("listed choices are numbered on while earlier ones are open, and from 1 once none is", async () => {
    const ana = await castOn(start(), fake).acquaintance();
    // No platform has a button for so long a label.
    const long = "x".repeat(130);
    const offer = (data) => ana.aide.send("say", { text: data, data, buttons: ["Taken", long] });
    await offer("morning");
    await offer("evening");
    expect((await ana.sees("morning", "evening")).map(({ text }) => text)).toEqual([
      `morning\n\n1. Taken\n2. ${long}`,
      `evening\n\n3. Taken\n4. ${long}`,
    ]);
    for (const number of ["3", "3"]) await ana.writes(number);
    await ana.sees("Noted evening: Taken", "You said: 3");
    await offer("night");
    await offer("noon");
    expect((await ana.sees("night", "noon"))[0].text).toContain("1. Taken");
    for (const number of ["2", "3"]) await ana.writes(number);
    await ana.sees(`Noted night: ${long}`, "Noted noon: Taken");
  });
}
