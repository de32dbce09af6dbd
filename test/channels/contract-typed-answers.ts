// A typed answer counts only for a question that the person had before them.
import { test } from "vitest";
import { castOn } from "./people.ts";

/** Discord brings a command within 3 s or never, and Twilio does not say when a text was written. */
const DATED = ["telegram", "slack", "whatsapp"];

export function timedTypedAnswerContract(fake, start) {
  test("an ok that is sent during a slow step does not answer the question after it", async () => {
    const { world, person } = castOn(start(), fake);
    const ana = person();
    world.model.script({ text: "40", after: "5s" });
    await ana.writes("Check out");
    await ana.writes("ok");
    await world.advance("10s");
    await ana.sees("Charge your card?");
    await ana.writes("no");
    await ana.sees("Charged: false.");
  });

  test("what is sent to a paused agent answers none of the questions that it asks afterwards", async () => {
    const ana = await castOn(start(), fake).acquaintance();
    await ana.aide.request("POST", "/pause");
    for (const text of ["Close", "yes", "1", "ok"]) await ana.writes(text);
    await ana.aide.request("POST", "/resume");
    await ana.sees("A copy of your data?");
    await ana.writes("no");
    await ana.sees("Delete your account?");
  });

  test.for(["yes", "1"])(
    "%j answers no question that is held up by an outage of the platform",
    async (text) => {
      const { world, person } = castOn(start(), fake);
      const ana = person();
      fake.trouble(ana.recipient, ...Array(100).fill("down"));
      await ana.writes("Check out");
      await world.advance("1m");
      await ana.writes(text);
      fake.trouble(ana.recipient);
      await world.advance("5m");
      await ana.sees("Charge your card?");
      await ana.writes("no");
      await ana.sees("Charged: false.");
    },
  );

  test("a yes answers no question that the platform has refused", async () => {
    const ana = castOn(start(), fake).person();
    fake.trouble(ana.recipient, "refused");
    await ana.writes("Check out");
    await ana.writes("yes");
    await ana.sees("You said: yes", "Charge your card?");
    await ana.writes("no");
    await ana.sees("Charged: false.");
  });

  test.runIf(DATED.includes(fake.name))(
    "a yes that was written before a question, and brought late, does not answer it",
    async () => {
      const { world, acquaintance, post } = castOn(start(), fake);
      const ana = await acquaintance();
      const late = fake.message(ana.recipient, "yes");
      await world.advance("1m");
      await ana.writes("Check out");
      await post(late);
      await ana.sees("Charge your card?");
      await ana.writes("no");
      await ana.sees("Charged: false.");
    },
  );

  test("a yes after another line does not confirm, and the first buttons still do", async () => {
    const ana = castOn(start(), fake).person();
    await ana.writes("Check out");
    await ana.aide.send("say", { text: "Your parcel has come." });
    await ana.writes("ok");
    const [first] = await ana.sees(
      "Charge your card?",
      "Your parcel has come.",
      "You said: ok",
      "Charge your card?",
    );
    await ana.presses(first, "Yes");
    await ana.sees("Charged: true.");
  });
}
