import { DEFAULT_SPACE } from "../../shared/base/address.ts";
import type { Env } from "../../shared/base/env.ts";
import { badDefinition, messageOf, quote, SystoleError } from "../../shared/base/errors.ts";
import { checkSize, parseJson, sameValue } from "../../shared/base/json.ts";
import { LIMITS } from "../../shared/base/limits.ts";
import { sha256, toHex } from "../../shared/base/signatures.ts";
import { checkName, isName, tryParse, validate } from "../../shared/base/validate.ts";
import { checkOptions } from "../../shared/define/checks.ts";
import type { SignalType } from "../../shared/define/signal.ts";
import type { Arrival, InboundWebhook } from "../../shared/define/webhook.ts";
import { readBytes, textOf } from "../http/body.ts";
import { checkWebhookName, secretsOf, settingName } from "./secrets.ts";

/** A request whose body has been read, and not yet parsed. */
export interface WebhookRequest {
  readonly method: string;
  readonly url: URL;
  readonly headers: Headers;
  /** The bytes that arrived. These are what a sender signs. */
  readonly body: Uint8Array<ArrayBuffer>;
  readonly now: number;
  readonly env: Env;
  text(): string;
  json(): unknown;
}

/** One thing that a sender reports. */
export interface WebhookEvent {
  /** The same in each redelivery, and different for each event. */
  readonly id: string;
  readonly type: string;
  readonly data: unknown;
  /** What else the sender says of it, such as the `source` and `subject` of a CloudEvent. */
  readonly attributes?: Readonly<Record<string, unknown>>;
}

/** A signal type, with the function that makes its data from an event. */
export interface Conversion {
  readonly signal: SignalType;
  data(event: WebhookEvent): unknown;
}

/**
 * Makes a signal's data from the event. If `data` returns null or undefined, the event is ignored.
 *
 * @example
 * const events = { push: convert(Pushed, ({ id }) => ({ delivery: id })) };
 */
export const convert = <Input>(
  signal: SignalType<unknown, Input>,
  data: (event: WebhookEvent) => NoInfer<Input> | null | undefined,
): Conversion => ({ signal, data });

export interface InboundOptions {
  /** The end of its path, `/webhooks/{name}`. */
  name?: string;
  /**
   * The signal for each type of event. `"issues"` also takes `"issues.opened"` unless that is listed,
   * and `"*"` takes the rest. Any other type is acknowledged and ignored.
   */
  events: Readonly<Record<string, SignalType | Conversion>>;
  /** The name of the setting that holds the secret. By default `{NAME}_WEBHOOK_SECRET`. */
  secret?: string;
  space?: string | ((event: WebhookEvent) => string);
  /** The largest body, in bytes. 1 MiB by default. */
  maxBytes?: number;
}

/** How to verify and read the requests of one kind of sender. */
export interface WebhookScheme {
  /** Called for the present secret, then for the previous one. Only `true` lets the request in. */
  verify(request: WebhookRequest, secret: string): boolean | Promise<boolean>;
  /** Called once the request is verified. A `Response` is sent as it is, as for a handshake. */
  read(request: WebhookRequest): WebhookEvent | readonly WebhookEvent[] | Response;
}

const OPTIONS = ["name", "events", "secret", "space", "maxBytes", "verify", "read"];

function conversionsOf(owner: string, events: InboundOptions["events"]): Map<string, Conversion> {
  const entries = Object.entries(events ?? {});
  if (entries.length === 0) badDefinition(`${owner} needs its events, as in { events: { push: Push } }.`);
  return new Map(
    entries.map(([type, target]) => {
      const conversion =
        "signal" in Object(target) ? target : convert(target as SignalType, ({ data }) => data ?? {});
      if ((conversion as Conversion).signal?.kind !== "signal")
        badDefinition(`${owner}: the event ${quote(type)} needs a type made by signal(), or convert().`);
      return [type, conversion as Conversion];
    }),
  );
}

/** Finds the conversion for an event: that of the longest listed prefix of its dotted type, or else that of "*". */
function conversionFor(conversions: Map<string, Conversion>, type: string): Conversion | undefined {
  const fitting = [...conversions.keys()].filter((name) => type === name || type.startsWith(`${name}.`));
  return conversions.get(fitting.sort((a, b) => b.length - a.length)[0] ?? "*");
}

/** Runs the app's own code on a sender's data. If that throws, the sender is told that the data is invalid. */
function attempt<T>(what: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof SystoleError) throw cause;
    throw new SystoleError("invalid", `${what}: ${messageOf(cause)}`, { cause });
  }
}

/**
 * Returns only the fields that the signal's schema keeps, since payloads are large and full of personal data. The agent
 * parses the data again, so a schema that transforms it has to get the original.
 */
function dataFor({ name, schema }: SignalType, given: unknown): unknown {
  const parsed = validate(schema, given, `Signal ${quote(name)}`, ["data"]);
  const kept = JSON.stringify(parsed, (_, value) => (typeof value === "bigint" ? null : value)) ?? "null";
  const again = tryParse(schema, JSON.parse(kept));
  const text = again.success && sameValue(again.data, parsed) ? kept : JSON.stringify(given);
  return JSON.parse(checkSize(text, `The data of signal ${quote(name)}`, LIMITS.queuedSignal));
}

async function idOf({ id, type }: WebhookEvent): Promise<string> {
  if (!id || typeof id !== "string" || !type || typeof type !== "string")
    throw new SystoleError("invalid", "An event needs an id and a type, both as text.");
  return isName(id) ? id : `sha256:${toHex(await sha256(id))}`;
}

/**
 * Receives requests from any other kind of sender at `POST /webhooks/{name}`, and routes their events as signals.
 *
 * @example
 * const sensor = webhook({
 *   name: "sensor",
 *   events: { reading: Reading },
 *   verify: ({ headers }, secret) => sameSecret(headers.get("x-key"), secret),
 *   read: (request) => ({ id: request.headers.get("x-id") ?? "", type: "reading", data: request.json() }),
 * });
 */
export function webhook(options: InboundOptions & WebhookScheme & { name: string }): InboundWebhook {
  const name = checkWebhookName(options?.name);
  const owner = `Webhook ${quote(name)}`;
  checkOptions(owner, options, OPTIONS);
  const { verify, read, space = DEFAULT_SPACE, maxBytes = LIMITS.body } = options;
  if (typeof verify !== "function" || typeof read !== "function")
    badDefinition(`${owner} needs the functions verify and read.`);
  if (!(maxBytes >= 1 && maxBytes <= LIMITS.webhookBody))
    badDefinition(`${owner}: maxBytes must be from 1 to ${LIMITS.webhookBody}.`);
  if (typeof space !== "function" && !isName(space))
    badDefinition(`${owner}: space must be a name, or a function that gives one.`);
  const secret = settingName(name, "secret", options.secret);
  const conversions = conversionsOf(owner, options.events);

  async function checkSender(request: WebhookRequest, secrets: readonly string[]): Promise<void> {
    for (const one of secrets) if ((await verify(request, one)) === true) return;
    throw new SystoleError(
      "unauthorized",
      `The signature or token is missing or wrong. Give the sender the secret in ${secret}, and pass the body on unchanged.`,
    );
  }

  function signalFor(event: WebhookEvent): Arrival["signal"] {
    const conversion = conversionFor(conversions, event.type);
    const data = conversion?.data(event);
    if (!conversion || data === null || data === undefined) return undefined;
    return {
      space: checkName(typeof space === "function" ? space(event) : space, "A webhook's space"),
      type: conversion.signal.name,
      data: dataFor(conversion.signal, data),
    };
  }

  return {
    kind: "inbound webhook",
    name,
    secret,
    signals: [...conversions.values()].map(({ signal }) => signal),
    async receive(raw, { env, now }) {
      const secrets = secretsOf(env, name, secret);
      const body = new Uint8Array(await readBytes(raw, maxBytes));
      const text = (): string => textOf(body);
      const json = (): unknown => parseJson(text());
      const { method, headers } = raw;
      const request = { method, url: new URL(raw.url), headers, body, now, env, text, json };
      await checkSender(request, secrets);
      const found = attempt(`${owner} could not read the request`, () => read(request));
      if (found instanceof Response) return found;
      const events = [found].flat();
      if (events.length > LIMITS.signalsInBatch)
        throw new SystoleError(
          "too_large",
          `A batch holds at most ${LIMITS.signalsInBatch} events. Split it.`,
        );
      const arrivals: Arrival[] = [];
      for (const event of events) {
        const id = await idOf(event);
        const signal = attempt(`${owner} could not convert ${quote(event.type)}`, () => signalFor(event));
        arrivals.push({ id, type: event.type, signal });
      }
      return arrivals;
    },
  };
}
