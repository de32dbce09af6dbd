import { agent, createApp, flow, rule } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { rowsWith } from "../support/rows.ts";
import { listed, loseStorage, openShop, talk, textsOf } from "./shop.ts";

describe("deleting", () => {
  const deletions = [
    ["a session", (shop) => shop.request("DELETE", "/sessions/ana")],
    ["an agent", (shop) => shop.delete()],
  ];

  describe.each(deletions)("%s", (_, erase) => {
    test.each(["healthy", "down", "all that is left"])("is for good, with D1 %s", async (state) => {
      const { world, shop, d1 } = openShop();
      await talk(shop, ["hi", "secret tea"]);
      await world.advance("10s");
      if (state === "all that is left") world.wipeObjects();
      d1.down = state === "down";
      await erase(shop);
      await world.advance("1m");
      d1.down = false;
      await world.advance("1h");
      for (const late of [...d1.batches]) await d1.batch(late);
      expect(JSON.stringify([await d1.rows("select * from sessions"), await d1.texts()])).not.toContain(
        "secret",
      );
      expect(await listed(world)).toEqual([]);
      expect(shop.said).not.toContain("Too late.");
      world.wipeObjects();
      expect((await talk(shop, ["2"])).reply).toBe("What would you like?");
    });

    test("and starting again at once leaves only the new conversation, whatever arrives late", async () => {
      const { world, shop, d1 } = openShop();
      await talk(shop, ["hi", "tea"]);
      await world.advance("10s");
      await erase(shop);
      await shop.chat("hello", { user: "bo" });
      await world.advance("10s");
      for (const late of d1.batches.toReversed()) await d1.batch(late);
      expect(await d1.texts()).toEqual(["hello"]);
      await erase(shop).catch(() => {});
      await talk(shop, ["once"]);
      await erase(shop);
      await talk(shop, ["twice"]);
      await loseStorage(world);
      expect(await textsOf(shop, "ana")).toEqual(["twice"]);
    });
  });

  test("a session takes its words out of the events and the explanations, and leaves the others", async () => {
    const { world, shop } = openShop();
    await talk(shop, ["hi", "secret tea", "2"]);
    await shop.chat("open words", { user: "bo" });
    await shop.request("DELETE", "/sessions/ana");
    await world.advance("1m");
    const { items } = await shop.request("GET", "/events");
    expect(items.flatMap(({ data }) => data.session ?? [])).toEqual(["bo"]);
    expect(rowsWith(world, "secret")).toEqual([]);
    expect(JSON.stringify(await shop.why(items.at(-1)))).toContain("open words");
  });

  describe("a session leaves no word in the history, however it got there", () => {
    const steps = flow("steps", async (chat) => {
      for (let n = 0; n < 40; n++) await chat.step("work", () => between());
      await chat.say("done", "A secret reply");
      return "a secret result";
    });
    const rules = [
      rule("ended")
        .on("end", steps.done)
        .do((_, self) => self.emit("ended")),
    ];
    const appWith = () => createApp({ agents: [agent("desk", { flows: [steps], rules })] });
    let between;
    const session = (desk, path, body) => desk.request("POST", `/sessions/ana${path}`, body);
    const hold = async (desk) => {
      await session(desk, "/hold", { reason: "A secret reason" });
      await desk.chat("Open words", { user: "bo" });
      await session(desk, "/release");
    };
    const start = (desk) => session(desk, "/apply", { name: "steps", text: "A secret request" });

    test.for(
      Object.entries({
        "by many steps, between which others write": start,
        "by holds, with and without turns between them": async (desk) => {
          for (let n = 0; n < 40; n++) {
            await hold(desk);
            if (n === 9) await desk.chat("A secret in between", { user: "ana" });
          }
        },
        "during a hold": async (desk) => {
          await session(desk, "/hold", {});
          await desk.chat("A secret for the operator", { user: "ana" });
        },
        "during a pause": async (desk) => {
          await desk.request("POST", "/pause");
          await desk.chat("A secret that waits", { user: "ana" });
          await desk.request("POST", "/resume");
        },
        "by a turn that fails": async (desk, world) => {
          world.model.otherwise = new Error("Bad request");
          await expect(desk.chat("A secret that fails", { user: "ana" })).rejects.toThrow();
        },
        "before it was replaced": async (desk) => {
          await desk.request("PUT", "/sessions/ana", await desk.request("GET", "/sessions/bo/export"));
        },
        "before its places were noted": async (desk, world) => {
          await hold(desk);
          const sql = world.save();
          const old = sql.replace(/,"logged":\{[^}]*\}/g, "");
          expect(old).not.toBe(sql);
          const later = simulate(appWith(), { saved: old });
          await later.agent("desk/main").chat("A later secret", { user: "ana" });
          return later;
        },
      }),
    )("%s", async ([, speak]) => {
      let world = simulate(appWith());
      const desk = world.agent("desk/main");
      between = () => desk.request("POST", "/sessions/bo/messages", { text: "Open words" }).then(() => null);
      await desk.chat("Open words", { user: "bo" });
      await desk.chat("A first secret", { user: "ana" });
      const later = await speak(desk, world);
      if (later?.save) world = later;
      await world.advance("1m");
      const others = rowsWith(world, "Open words").filter((row) => /into "?log/i.test(row));
      await world.agent("desk/main").request("DELETE", "/sessions/ana");
      await world.advance("1m");
      expect(rowsWith(world, "secret")).toEqual([]);
      expect(rowsWith(world, "Open words")).toEqual(expect.arrayContaining(others));
    });
  });

  test("a session takes its own dead letters along, and leaves the others", async () => {
    const { world } = openShop();
    const plain = world.agent("plain/a");
    world.model.otherwise = new Error("Bad request");
    for (const user of ["ana", "bo"]) await plain.chat("hi", { user }).catch(() => {});
    await plain.request("DELETE", "/sessions/ana");
    await world.advance("10s");
    expect((await world.request("GET", "/v1/dead-letters")).items).toMatchObject([{ subject: "bo" }]);
    expect(await listed(world)).toMatchObject([{ session: "bo" }]);
    await expect(plain.request("DELETE", "/sessions/ana")).rejects.toMatchObject({ code: "not_found" });
  });
});

test("a delete that D1 answers late leaves alone the agent that was created meanwhile", async () => {
  const { world, shop } = openShop();
  let slow = 1;
  world.faults.request = (to) => (to === "d1" && slow-- > 0 ? { there: 20_000 } : undefined);
  const deleting = shop.delete().catch(({ code }) => code);
  await world.advance("1s");
  await talk(shop, ["hi"]);
  expect(await deleting).toBe("unknown_agent");
  await world.advance("1m");
  expect((await world.request("GET", "/v1/agents")).items).toHaveLength(1);
  expect(await listed(world)).toHaveLength(1);
});
