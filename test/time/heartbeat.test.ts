import { backoff, cron, every, fact, Heartbeat, rule, signal } from "systole";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { appOf, DAY, HOUR, iso, MINUTE, oneAgent, SECOND } from "./one-agent.ts";

const Go = signal("go");
const Switch = signal("switch", z.object({ on: z.boolean() }));
const Pace = signal("pace", z.object({ every: z.number().nullable() }));
const Paced = fact("paced", Pace.schema, { single: true });

/** The beats are noted outside the agent, so that they stay idle ones. */
async function beating(heartbeat, simulation) {
  const beats = [];
  const rules = [
    rule("go")
      .on("go", Go)
      .do(() => {}),
    rule("switch")
      .on("switch", Switch)
      .do((bound, self) => (bound.switch.on ? self.resumeHeartbeat() : self.pauseHeartbeat())),
    rule("pace")
      .on("pace", Pace)
      .do(({ pace }, self) => self.insert(Paced, pace)),
    rule("beat")
      .on("beat", Heartbeat)
      .do(({ beat }, self) => beats.push({ at: self.now, late: self.late, ...beat })),
  ];
  const scene = oneAgent({ rules, heartbeat }, simulation);
  await scene.solo.send(Go, {});
  return {
    ...scene,
    beats,
    minutes: () => beats.map(({ at }) => (at - scene.start) / MINUTE),
    gaps: () => beats.slice(1).map(({ at }, index) => at - beats[index].at),
    redeploy: (heartbeat) => scene.world.redeploy(appOf({ rules, heartbeat })),
  };
}

describe("the default", () => {
  test.each([
    [undefined, 30 * SECOND],
    ["5", 5 * SECOND],
    ["2m", 2 * MINUTE],
  ])("with SYSTOLE_HEARTBEAT %j beats every %i ms", async (SYSTOLE_HEARTBEAT, interval) => {
    const { world, gaps } = await beating(undefined, { env: { SYSTOLE_HEARTBEAT } });
    await world.advance(4 * interval);
    expect(gaps()).toEqual([interval, interval, interval]);
  });

  test.each(["often", "10ms"])(
    "a setting of %j is reported by name, and the heart goes on",
    async (value) => {
      const { world, minutes } = await beating(undefined, { env: { SYSTOLE_HEARTBEAT: value } });
      await world.advance("2m");
      expect(minutes()).toEqual([1, 2]);
      expect(world.errors[0]).toContain("SYSTOLE_HEARTBEAT");
    },
  );

  test("a type with no rule on Heartbeat never beats", async () => {
    const go = rule("go")
      .on("go", Go)
      .do(() => {});
    const { world, solo } = oneAgent({ rules: [go] });
    await solo.send(Go, {});
    await world.advance("10s");
    world.resetCounts();
    await world.advance("30d");
    expect(world.counts.wakes).toBe(0);
    await expect(solo.request("POST", "/heartbeat")).rejects.toMatchObject({ code: "conflict" });
    expect(() => appOf({ rules: [go], heartbeat: every("1h") })).toThrow(/Add a rule on Heartbeat/);
  });
});

test.each([
  [() => every(30), /too fast/],
  [() => every("1 month"), /is no duration/],
  [() => cron("61 * * * *"), /cron heartbeat/],
  [() => cron("0 9 31 2 *"), /never/],
  [() => cron("0 9 * * *", { zone: "Nowhere" }), /is no time zone/],
  [() => cron("0 9 * * *", { timezone: "Asia/Tokyo" }), /"timezone"/],
  [() => backoff({ min: "1h", max: "1m" }), /min up to max/],
])("wrong strategy %# fails at start-up", (define, message) => {
  expect(define).toThrow(message);
});

describe("every", () => {
  test("spreads agents over the interval", async () => {
    const { world, beats, start } = await beating(every("1h"));
    for (let id = 2; id <= 120; id++) await world.agent(`solo/${id}`).send(Go, {});
    await world.advance("1h");
    expect(beats).toHaveLength(120);
    const quarters = Object.values(
      Object.groupBy(beats, ({ at }) => Math.floor((at - start) / (15 * MINUTE))),
    );
    expect(quarters.map(({ length }) => length > 15 && length < 45)).toEqual([true, true, true, true]);
  });

  test("does not drift, though wakes are late and signals come between", async () => {
    const { world, solo, beats, gaps } = await beating(every("10m"));
    for (let round = 0; round < 50; round++) {
      await world.jump("7m");
      await solo.send(Go, {});
    }
    expect(gaps()).toEqual(Array(34).fill(10 * MINUTE));
    expect(beats.filter(({ late }) => late > 0)).toHaveLength(35);
  });

  test("an idle beat writes one row and its next alarm", async () => {
    const { world, solo } = await beating(every("1m"));
    await world.advance("5m");
    const { cycles } = (await solo.status()).counts;
    world.resetCounts();
    await world.advance("100m");
    expect(world.counts).toMatchObject({ wakes: 100, rowsWritten: 100, alarmWrites: 100, d1Queries: 0 });
    expect((await solo.status()).counts.cycles).toBe(cycles);
  });
});

describe("cron", () => {
  test("follows the zone's weekdays", async () => {
    const { world, beats } = await beating(cron("30 8 * * mon,fri", { zone: "Pacific/Auckland" }));
    await world.advance("7d");
    expect(beats.map(({ at }) => iso(at))).toEqual(["2027-01-07T19:30", "2027-01-10T19:30"]);
  });

  test.each([
    ["*/15 * * * *", "2027-11-07T03:00Z", 15],
    ["*/15 * * * *", "2027-03-14T04:00Z", 15],
    ["@hourly", "2027-11-07T03:00Z", 60],
  ])("%s keeps its pace through the clock change after %s", async (pattern, start, minutes) => {
    const { world, gaps } = await beating(cron(pattern, { zone: "America/New_York" }), { start });
    await world.advance("6h");
    expect(gaps()).toEqual(Array(360 / minutes - 1).fill(minutes * MINUTE));
  });
});

describe("backoff", () => {
  test("slows while idle, up to max, and starts over on a signal", async () => {
    const { world, solo, minutes } = await beating(backoff({ min: "1m", max: "8m" }));
    await world.advance("25m");
    await solo.send(Go, {});
    await world.advance("8m");
    expect(minutes()).toEqual([1, 3, 7, 15, 23, 26, 28, 32]);
  });

  test("stays at min while beats do something, and steady signals do not hold it off", async () => {
    const busy = rule("busy")
      .on("beat", Heartbeat)
      .do((_, self) => self.emit("beat"));
    const go = rule("go")
      .on("go", Go)
      .do(() => {});
    const { world, solo } = oneAgent({ rules: [go, busy], heartbeat: backoff({ min: "1m", max: "1h" }) });
    for (let round = 0; round < 15; round++) {
      await solo.send(Go, {});
      await world.advance("20s");
    }
    expect(solo.events).toHaveLength(5);
  });
});

describe("a function", () => {
  const byPace = (self, { lastBeat }) => {
    const every = self.find(Paced)?.every;
    return every ? (lastBeat ?? self.now) + every : null;
  };

  test("is asked again when the facts change, and null stops the beats", async () => {
    const { world, solo, minutes } = await beating(byPace);
    await world.advance("1h");
    await solo.send(Pace, { every: HOUR });
    await world.advance("130m");
    await solo.send(Pace, { every: 15 * MINUTE });
    await world.advance("21m");
    await solo.send(Pace, { every: null });
    expect((await solo.status()).nextWake).toBeNull();
    await world.advance("1d");
    expect(minutes()).toEqual([120, 180, 195, 210]);
  });

  test("that stays in the past beats once a second at most", async () => {
    const { world, beats } = await beating(() => 0);
    await world.advance("10s");
    expect(beats).toHaveLength(11);
  });

  test("whose next time has passed while a beat was late beats again at once", async () => {
    const { world, solo, beats, start, redeploy } = await beating(() => null);
    redeploy(() => [start + 5000, start + 5200][beats.length]);
    await solo.send(Go, {});
    await world.jump(5500);
    expect(beats).toHaveLength(2);
  });

  test.each([Infinity, 1e15])("that gives %d means never", async (time) => {
    const { solo } = await beating(() => time);
    expect((await solo.status()).nextWake).toBeNull();
  });

  test("that throws is reported, and asked again after a minute", async () => {
    const { world, minutes } = await beating((self) => self.find(Paced).every);
    await world.advance("2m");
    expect(minutes()).toEqual([1, 2]);
    expect(world.errors[0]).toContain("planning a heartbeat");
  });
});

describe("an outage leaves one beat, which counts those missed", () => {
  test.each([
    ["every", every("1h"), 47],
    ["cron", cron("0 */6 * * *"), 7],
    ["a fast cron", cron("* * * * *", { zone: "Europe/Zagreb" }), 2879],
    ["backoff", backoff({ min: "1h", max: "8h" }), 7],
    ["a function", (self, { lastBeat }) => (lastBeat ?? self.now) + HOUR, 47],
  ])("%s", async (_name, heartbeat, missed) => {
    const { world, solo, beats } = await beating(heartbeat);
    await world.jump("2d");
    expect(beats).toMatchObject([{ missed }]);
    expect((await solo.status()).nextWake).toBeGreaterThan(world.now);
  });
});

test("a beat that is late does not speak in quiet hours", async () => {
  const rules = [
    rule("go")
      .on("go", Go)
      .do(() => {}),
    rule("digest")
      .on("beat", Heartbeat)
      .outside({ from: "22:00", to: "07:00", zone: "UTC" })
      .do((_, self) => self.say("digest")),
  ];
  const { world, solo } = oneAgent({ rules, heartbeat: cron("0 9 * * *") });
  await solo.send(Go, {});
  await world.jump("23h");
  await world.advance("12h");
  expect(solo.events.map(({ at }) => iso(at))).toEqual(["2027-01-05T09:00"]);
});

describe("control", () => {
  test.each([
    ["a rule", (solo, on) => solo.send(Switch, { on })],
    ["a request", (solo, on) => solo.request("POST", `/heartbeat/${on ? "resume" : "pause"}`)],
  ])("%s pauses and resumes the beats, and none is owed", async (_who, turn) => {
    const { world, solo, beats, gaps } = await beating(every("1h"));
    await world.advance("1h");
    await turn(solo, false);
    world.redeploy();
    await solo.send(Go, {});
    world.resetCounts();
    await world.advance("1d");
    expect(world.counts.wakes).toBe(0);
    await turn(solo, true);
    await world.advance("1h");
    expect(gaps()).toEqual([DAY + HOUR]);
    expect(beats[1].missed).toBe(0);
  });

  test("a beat by hand leaves the schedule alone, and works while beats are paused", async () => {
    const { solo, beats } = await beating(every("1h"));
    const { nextWake } = await solo.status();
    expect((await solo.request("POST", "/heartbeat")).fired).toEqual(["beat"]);
    expect((await solo.status()).nextWake).toBe(nextWake);
    await solo.send(Switch, { on: false });
    await solo.request("POST", "/heartbeat");
    expect([beats.length, (await solo.status()).nextWake]).toEqual([2, null]);
  });

  test("a rule that fails on every beat leaves one dead letter, and the heart goes on", async () => {
    const rules = [
      rule("go")
        .on("go", Go)
        .do(() => {}),
      rule("bad")
        .on("beat", Heartbeat)
        .do((_, self) => self.say("")),
      rule("good")
        .on("beat", Heartbeat)
        .do((_, self) => self.say("beat")),
    ];
    const { world, solo } = oneAgent({ rules, heartbeat: every("1h") });
    await solo.send(Go, {});
    await world.advance("1d");
    expect(solo.said).toHaveLength(24);
    expect(await solo.deadLetters()).toMatchObject([{ subject: "bad" }]);
  });
});

describe("a deploy", () => {
  test.each([
    ["every", every("1h")],
    ["cron", cron("0 * * * *")],
    ["backoff", backoff({ min: "1h", max: "1h" })],
    ["a function", (self, { lastBeat }) => (lastBeat ?? self.now) + HOUR],
  ])("from a yearly beat to %s takes effect at the next wake", async (_name, heartbeat) => {
    const { world, solo, beats, redeploy } = await beating(cron("@yearly"));
    redeploy(heartbeat);
    await solo.send(Go, {});
    await world.advance("3h");
    expect(beats).toHaveLength(3);
  });

  test("that changes the interval during an outage still leaves one beat", async () => {
    for (let minutes = 61; minutes < 121; minutes += 10) {
      const { world, beats, redeploy } = await beating(cron("0 * * * *"));
      await world.advance("1m");
      redeploy(every("1h"));
      await world.jump(minutes * MINUTE);
      expect(beats).toHaveLength(1);
    }
  });

  test("that removes the rule stops the beats", async () => {
    const { world, solo } = await beating(every("1h"));
    world.redeploy(appOf({}));
    await world.advance("2h");
    expect([(await solo.status()).nextWake, await solo.deadLetters()]).toEqual([null, []]);
  });
});
