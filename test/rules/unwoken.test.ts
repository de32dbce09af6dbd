// Between a deploy and an agent's next wake, its rows still have the old code's names and keys.
import { agent, createApp, fact, query, rule, signal } from "systole";
import { simulate } from "systole/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { saying, start } from "./harness.ts";

const Item = z.object({ id: z.string(), sku: z.string(), at: z.number() });
const DAY = 86_400_000;
let names = 0;
const freshName = () => `unwoken ${++names}`;

describe.each(["asleep", "paused"])("in an agent that is %s", (state) => {
  async function stored(options) {
    const Old = fact(freshName(), Item, options);
    const started = start([], { facts: [Old] });
    await started.act((self) => self.insert(Old, { id: "1", sku: "tea", at: self.now }));
    if (state === "paused") await started.subject.request("POST", "/pause");
    return { ...started, Old };
  }
  const teas = (type) =>
    query("teas")
      .match("item", type, { sku: "tea" })
      .select(({ item }) => item.id);

  test("a read finds the facts of a renamed type, and of its rollback, and fires no rule", async () => {
    const { Old, deploy, subject } = await stored({ key: "id" });
    const New = fact(freshName(), Item, { key: "id", formerly: Old.name });
    deploy([rule("new").match("item", New).do(saying("seen"))], { queries: [teas(New)] });
    expect(await subject.facts(New)).toMatchObject([{ id: "1" }]);
    expect(await subject.query(teas(New))).toEqual(["1"]);
    deploy([], { facts: [Old] });
    expect(await subject.facts(Old)).toMatchObject([{ id: "1" }]);
    expect(subject.said).toEqual([]);
  });

  test("a query finds a fact by a changed key, and a second one writes nothing", async () => {
    const { Old, deploy, subject, world } = await stored({ key: "id" });
    const search = teas(fact(Old.name, Item, { key: "sku" }));
    deploy([], { queries: [search] });
    expect(await subject.query(search)).toEqual(["1"]);
    world.resetCounts();
    await subject.query(search);
    expect(world.counts.rowsWritten).toBe(0);
  });

  test("a fact that a read has renamed still expires", async () => {
    const expires = ({ at }) => at + DAY;
    const { Old, deploy, subject, world } = await stored({ expires });
    const New = fact(freshName(), Item, { expires, formerly: Old.name });
    deploy([], { facts: [New] });
    expect(await subject.facts(New)).toHaveLength(1);
    if (state === "paused") await subject.request("POST", "/resume");
    await world.advance("2d");
    expect(await subject.facts(New)).toEqual([]);
  });
});

test("retrying the letter of orphaned facts keeps it, until the fix is deployed", async () => {
  const Old = fact(freshName(), Item);
  const { act, deploy, subject } = start([], { facts: [Old] });
  await act((self) => self.insert(Old, { id: "1", sku: "tea", at: 0 }));
  const name = freshName();
  deploy([], { facts: [fact(name, Item)] });
  await act();
  const [{ id }] = await subject.deadLetters();
  const retry = () => subject.request("POST", `/dead-letters/${id}/retry`);
  await expect(retry()).rejects.toMatchObject({ code: "conflict" });
  expect(await subject.deadLetters()).toHaveLength(1);
  deploy([], { facts: [fact(name, Item, { formerly: Old.name })] });
  await retry();
  expect(await subject.deadLetters()).toEqual([]);
});

test("the facts of a removed type do not take the expiry of another agent type's namesake", async () => {
  const Mine = fact(freshName(), Item);
  const Put = signal("put");
  const put = rule("put")
    .on("put", Put)
    .do((_, self) => self.insert(Mine, { id: "1", sku: "tea", at: self.now }));
  function appOf(definition) {
    const Theirs = fact(Mine.name, z.object({ at: z.number() }), { expires: ({ at }) => at + DAY });
    return createApp({ agents: [agent("mine", definition), agent("theirs", { facts: [Theirs] })] });
  }
  const world = simulate(appOf({ facts: [Mine], rules: [put] }));
  const mine = world.agent("mine/1");
  await mine.send(Put, {});
  await world.advance("3d");
  for (const _ of [1, 2]) {
    world.redeploy(appOf({}));
    await world.request("POST", "/v1/types/mine/wake");
    await world.advance("1h");
  }
  expect(await mine.deadLetters()).toMatchObject([{ kind: "fact", subject: Mine.name }]);
  expect(await mine.facts(Mine)).toHaveLength(1);
});
