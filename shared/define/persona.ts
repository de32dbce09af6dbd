import { z } from "zod";
import { badDefinition, quote } from "../base/errors.ts";
import { DAY_MS, LIMITS } from "../base/limits.ts";
import type { Duration } from "../base/time.ts";
import { Name, validate } from "../base/validate.ts";
import type { Action } from "./action.ts";
import { findAction, spellingOf } from "./action.ts";
import { inDefinition } from "./checks.ts";
import type { Handler } from "./handler.ts";
import type { Policy, Registration } from "./policy.ts";
import { BoundedText, DurationText, NoteText } from "./text-schemas.ts";

const YEAR_MS = 365 * DAY_MS;

export const FreeWill = z.strictObject({
  every: DurationText(100, YEAR_MS).default("10s").describe("The time between its beats"),
  cooldown: DurationText(0, YEAR_MS).default("30s").describe("Its rest after a decision or a message"),
  dailyBudget: z.int().min(0).max(LIMITS.dailyBudget).default(100).describe("Model calls in a UTC day"),
  whenIdle: z
    .boolean()
    .default(false)
    .describe("Whether it decides though nothing has changed and nobody is there"),
  addOn: z.boolean().default(false).describe("Whether its self chats get the add-on prompt"),
  policy: Name.nullable().default(null).describe("Picks actions in the model's place"),
});
export type FreeWill = z.output<typeof FreeWill>;

/** An agent's prompts, memories, actions and free will. It is data, whether code or the registry gave it. */
export interface Persona {
  /**
   * A character's system prompt. An agent defined in code keeps its prompt in its definition, since it may be
   * a function.
   */
  prompt?: string | undefined;
  addOnPrompt?: string | undefined;
  firstPrompt?: string | undefined;
  fallbackLine?: string | undefined;
  /** How many entries the local and the global memory hold. 0 turns one off. */
  localMemory: number;
  globalMemory: number;
  senseMemory: boolean;
  actions: readonly Action[];
  freeWill?: FreeWill | undefined;
}

export interface FreeWillOptions {
  /** The time between its beats, unless the agent has rules on `Heartbeat`. 10 s by default. */
  every?: Duration;
  /** How long it waits after a decision or a message before it decides again. 30 s by default. */
  cooldown?: Duration;
  /** Model calls in a UTC day. 100 by default. */
  dailyBudget?: number;
  /** Whether it decides though nothing has changed and nobody is there. False by default. */
  whenIdle?: boolean;
  /** Whether its self chats get the add-on prompt. False by default. */
  addOn?: boolean;
  /** Picks actions in the model's place. */
  policy?: Policy;
}

/** The options of an agent that give it what a character has. */
export interface PersonaOptions {
  /** Added to the system prompt when a message asks for it with `addOn`. */
  addOnPrompt?: string;
  /** Added to the system prompt in the first chat with each user. */
  firstPrompt?: string;
  /** Said when the model fails, in place of the error. */
  fallbackLine?: string;
  /** How many exchanges and notes all users share. 0 by default, since it shows one user's words to the next. */
  globalMemory?: number;
  /** Whether it keeps what it senses. True by default. */
  senseMemory?: boolean;
  /** What its model, its rules and its callers can have it do. */
  actions?: ReadonlyArray<Action | string>;
  handlers?: readonly Handler[];
  /** Lets it decide for itself, on its heartbeat. */
  freeWill?: boolean | FreeWillOptions;
}

export const PERSONA_OPTIONS = [
  "addOnPrompt",
  "firstPrompt",
  "fallbackLine",
  "globalMemory",
  "senseMemory",
  "actions",
  "handlers",
  "freeWill",
] satisfies Array<keyof PersonaOptions>;

/** An action's name or synonym. The model has to be able to write it between `[[` and `]]`. */
export const ActionWord = Name.refine(
  (word) => spellingOf(word) !== "" && !/[[\]\n]/.test(word),
  "It needs a letter or a digit, and may have no square bracket or line break",
);

export const ActionFields = {
  synonyms: z.array(ActionWord).max(LIMITS.synonyms).default([]),
  description: z.string().max(1000).optional().describe("Tells the model what it does"),
};

export const Capacity = z.int().min(0).max(LIMITS.memoryCapacity);

const Options = z.object({
  addOnPrompt: BoundedText.optional(),
  firstPrompt: BoundedText.optional(),
  fallbackLine: NoteText.optional(),
  globalMemory: Capacity.default(0),
  senseMemory: z.boolean().default(true),
  actions: z.array(z.strictObject({ name: ActionWord, ...ActionFields })).max(LIMITS.actions),
  freeWill: FreeWill.optional(),
});

export function checkPolicy(owner: string, policy: Policy): Policy {
  if (
    typeof policy?.name === "string" &&
    [policy.start, policy.choose, policy.learn].every((part) => typeof part === "function")
  )
    return policy;
  badDefinition(`${owner}: a policy needs a name, start(), choose() and learn(). tdPolicy() makes one.`);
}

export interface CompiledPersona {
  /** Whether each agent of the type takes its persona from the registry. */
  readonly registered: boolean;
  readonly persona: Persona;
  readonly policies: ReadonlyMap<string, Policy>;
  /** Whether its agents can have free will. */
  readonly wills: boolean;
}

/** Checks the options of an agent type. Those of a character come later, from the registry. */
export function compilePersona(
  owner: string,
  { registration, ...options }: PersonaOptions & { registration?: Registration },
  localMemory: number,
): CompiledPersona {
  const registered = registration !== undefined;
  const { actions = [], freeWill } = options;
  const givenPolicy = typeof freeWill === "object" ? freeWill.policy : undefined;
  const policy = givenPolicy === undefined ? undefined : checkPolicy(owner, givenPolicy);
  const given = {
    ...options,
    actions: actions.map((action) => (typeof action === "string" ? { name: action } : action)),
    freeWill: freeWill ? { ...(freeWill === true ? {} : freeWill), policy: policy?.name } : undefined,
  };
  const persona: Persona = { ...inDefinition(() => validate(Options, given, owner)), localMemory };
  const names = persona.actions.map(({ name }) => name);
  const twin = names.find((name, position) =>
    findAction(
      persona.actions.slice(0, position).map(({ name }) => ({ name })),
      name,
    ),
  );
  if (twin) badDefinition(`${owner} has two actions named ${quote(twin)}. Rename one.`);
  for (const { name, actions = [] } of registered ? [] : (options.handlers ?? [])) {
    const unknown = actions.find((action) => !names.includes(action));
    if (unknown)
      badDefinition(
        `${owner}: handler ${quote(name)} takes ${quote(unknown)}. Add that to the agent's actions.`,
      );
  }
  const policies = registration?.policies ?? (policy ? [policy] : []);
  const asked = options.handlers?.some(({ on }) => on === "sense" || on === "freeWill") ?? false;
  return {
    registered,
    persona,
    policies: new Map(policies.map((each) => [each.name, each])),
    wills: registered || asked || persona.freeWill !== undefined,
  };
}
