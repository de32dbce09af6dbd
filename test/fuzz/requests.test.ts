import { simulate } from "systole/testing";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { z } from "zod";
import { entryOf } from "../../shared/base/collections.ts";
import { randomFrom } from "../support/random.ts";
import { app, stock } from "./app.ts";
import { seeds } from "./effort.ts";
import { UNFORESEEN } from "./faults.ts";
import { operationsOf, requestMaker } from "./requests.ts";

const TOKEN = "token-for-tests";
const document = await (await app.request("/openapi.json")).json();
const operations = operationsOf(document);
const succeeded = new Set();

/** Nothing is down here, so even a 503 is a fault. A model may fail, since a request can name any. */
const EXCUSED = ["model_failed", "not_configured"];

// A generated request may hold any address.
beforeAll(() => vi.stubGlobal("fetch", async () => Response.json({ answer: "Plain words." })));
afterAll(() => vi.unstubAllGlobals());

const answerSchemas = new Map();

function isAsDocumented({ responses }, status, body) {
  const schema = responses[status]?.content?.["application/json"]?.schema;
  if (!schema) return status in responses;
  const whole = () => JSON.stringify({ ...schema, $defs: document.components.schemas });
  const make = () => z.fromJSONSchema(JSON.parse(whole().replaceAll("#/components/schemas/", "#/$defs/")));
  return entryOf(answerSchemas, schema, make).safeParse(body).success;
}

function faultIn(operation, { ok, status, headers }, text) {
  const body = /json/.test(headers.get("content-type")) ? JSON.parse(text) : undefined;
  if (UNFORESEEN.test(text) || text.includes('"code":"internal"')) return "an unforeseen error";
  if (status >= 500 && !EXCUSED.includes(body?.code ?? body?.error?.code)) return "a server error";
  if (!ok) return (body?.detail ?? body?.error?.message) ? undefined : "no reason";
  return !body || isAsDocumented(operation, status, body) ? undefined : "an answer that is not as documented";
}

test.for(seeds(6))("no generated request gets a server error: seed %i", async (seed) => {
  const random = randomFrom(seed, "requests");
  const world = simulate(app, { env: { SYSTOLE_TOKEN: TOKEN }, patience: "30s" });
  const known = await stock(world);
  const make = requestMaker(document, random, (name) => known[name] ?? []);
  const { token: userToken } = await world.request("POST", "/v1/tokens", {
    user: "ana",
    agents: ["*"],
    expiresIn: "90d",
  });
  const faults = [];

  // Those that delete or pause come last, or the others would seldom find anything to do.
  const ends = ({ method, path }) => method === "DELETE" || /(pause|hold|cancel)$/.test(path);
  const round = (list) =>
    list
      .map((each) => [random.upTo(1e6), each])
      .sort(([a], [b]) => a - b)
      .map(([, each]) => each);
  const going = operations.filter((each) => !ends(each));
  const writing = going.filter(({ requestBody }) => requestBody);
  for (const operation of [going, writing, writing, going, operations].flatMap(round)) {
    const { url, headers, ...request } = make(operation);
    const response = await world.fetch(url, {
      ...request,
      headers: {
        ...headers,
        authorization: `Bearer ${random.chance(0.1) ? userToken : TOKEN}`,
        accept: random.chance(0.2) ? "text/event-stream" : "*/*",
      },
    });
    const text = await response.text();
    const fault = faultIn(operation, response, text);
    if (fault)
      faults.push(
        `${fault}: ${request.method} ${url.slice(0, 200)} ${request.body?.slice(0, 400)} => ${text.slice(0, 300)}`,
      );
    if (response.ok) succeeded.add(operation);
    if (random.chance(0.03)) await world.advance("15s");
  }
  await world.advance("2m");
  expect([...faults, ...world.errors.filter((error) => UNFORESEEN.test(error))]).toEqual([]);
  expect({}.polluted).toBeUndefined();
});

test.skipIf(process.env.FUZZ_SEED)("generated requests get past the checks of nearly every route", () => {
  const guarded = operations.filter(({ security }) => security.length > 0);
  const missed = guarded
    .filter((each) => !succeeded.has(each))
    .map(({ method, path }) => `${method} ${path}`);
  expect(missed.length / guarded.length, `Give stock() what these need: ${missed.join(", ")}`).toBeLessThan(
    0.15,
  );
});
