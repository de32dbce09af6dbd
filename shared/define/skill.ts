import { badDefinition, quote } from "../base/errors.ts";
import { type Duration, millisecondsOf } from "../base/time.ts";
import {
  checkDefinitionName,
  checkOptions,
  checkSchema,
  fieldsOf,
  formerNames,
  inDefinition,
  type Schema,
} from "./checks.ts";
import type { Variable } from "./flow-parts.ts";
import type { Contact } from "./message.ts";
import type { ModelSource, Units } from "./model.ts";
import type { Renamed, Run, StepOptions } from "./run.ts";
import type { Self } from "./self.ts";
import type { View } from "./view.ts";

/** The steps that work within a session and never wait for anyone. */
export interface SessionRun extends Run {
  readonly session: string;
  /** The session's owner. */
  readonly user: string;
  /** Where that person is reached. */
  readonly contact: Contact;
  /** Whether other people read along there. */
  readonly group: boolean;
  /** The message that started the run, if one did. It is not taken as an answer. */
  readonly message: string | null;
  /** Reads the agent's facts, as they are when the step is first reached. */
  read<T>(name: string, read: (self: View) => T): Promise<T>;
  /** Runs an action as a rule would, in a cycle of its own, so the rules react to it. */
  change<T>(name: string, action: (self: Self) => T, options?: Renamed): Promise<T>;
  get<Value>(variable: Variable<Value>): Promise<Value>;
  set<Value>(variable: Variable<Value>, value: NoInfer<Value>): Promise<void>;
  /** Has the model put a text in the agent's voice. */
  personalise(name: string, text: string): Promise<string>;
}

/** What one skill of a chain has put out. */
export interface ChainMessage {
  /** The skill's name. */
  readonly source: string;
  readonly text: string;
  readonly data?: unknown;
}

/** What a skill's action is given. */
export interface SkillCall<Input = unknown> {
  readonly input: Input;
  /** The reply so far: the model's, or the last skill's. Empty if there is none. */
  readonly draft: string;
  /** What the person wrote. Empty if no message led here. */
  readonly message: string;
  /** In a chain: what the skills before this one have put out. */
  readonly messages: readonly ChainMessage[];
  /** In a chain: what the controller asked of it. */
  readonly instructions: string | undefined;
  /** The same whenever this call runs again. Pass it on as an idempotency key. */
  readonly key: string;
  /** Aborts on a timeout, a cancel, and when a budget runs out. */
  readonly signal: AbortSignal;
  /** Counts units against a chain's budget. If they do not fit it throws, so call it before the work. */
  spend(units: Units): void;
}

export interface SkillOutput<Data = unknown> {
  /** Takes the place of the reply. */
  output?: string | undefined;
  /** Appears on the skill's entry in the answer. */
  skillData?: Data;
}

export interface SkillApproval<Input> {
  /** Who decides. By default the person in the session. */
  from?: Contact | string;
  /** The question, which stands before the input. */
  text?(input: Input): string;
  /** Describes the input to the approver, as lines of plain text. By default there is a line for each field. */
  details?(input: Input): readonly string[];
  /** No answer in this time is a no. A day by default. */
  timeout?: Duration;
}

export interface SkillOptions<Input = unknown, Given = Input> extends StepOptions {
  /** What it does, for a model that chooses it. */
  description: string;
  input?: Schema<Input, Given>;
  /** Examples of messages that trigger it. `{name}` stands for a field of the input. */
  phrases?: readonly string[];
  /** From 0, for the phrases' words and no others, to 1, for a loose likeness. 0.5 by default. */
  sensitivity?: number;
  /** A message that matches this triggers the skill. Named groups fill the input. */
  pattern?: RegExp;
  /** Triggers the skill by returning true, or the input. */
  when?(message: string): boolean | NoInfer<Given> | undefined | null;
  /** Has the model judge whether a message triggers it, by this criterion. */
  judge?: string;
  /** Runs it in the turn that triggers it. By default it is only listed, until a caller executes it. */
  auto?: boolean;
  /** False if the action does not read `draft`, which saves the model call that writes one. */
  usesDraft?: boolean;
  /** A person must agree to each call. */
  approval?: SkillApproval<NoInfer<Input>>;
}

// biome-ignore lint/suspicious/noConfusingVoidType: an action without a return statement gives void.
type Outcome<Data> = SkillOutput<Data> | undefined | void;

export type SkillAction<Input, Data> = (
  call: SkillCall<Input>,
  run: SessionRun,
) => Outcome<Data> | PromiseLike<Outcome<Data>>;

/** Something that an agent can do. A message can trigger it, and a chain, a flow or a model can call it. */
export interface Skill<Given = unknown, Data = unknown> {
  readonly kind: "skill";
  readonly name: string;
  /** Its type in the graph. */
  readonly type: string;
  readonly children?: { readonly llm: ModelSource | undefined };
  readonly options: Readonly<SkillOptions>;
  readonly action: SkillAction<never, unknown>;
  /** Carries types only. */
  readonly types?: { input: Given; data: Data };
}

const OPTIONS = [
  "description",
  "input",
  "phrases",
  "sensitivity",
  "pattern",
  "when",
  "judge",
  "auto",
  "usesDraft",
  "approval",
  "retries",
  "timeout",
  "formerly",
] satisfies Array<keyof SkillOptions>;

/** Matches a `{name}` in a phrase, which stands for a field of the input. */
export const SLOT = /\{([^{}\s]+)\}/g;

function checkPhrases(owner: string, { phrases = [], input, sensitivity = 0.5 }: SkillOptions): void {
  if (!Array.isArray(phrases)) badDefinition(`${owner}: its phrases must be a list of texts.`);
  if (!(sensitivity >= 0 && sensitivity <= 1)) badDefinition(`${owner}: sensitivity must be from 0 to 1.`);
  const fields = (input && fieldsOf(input)) ?? [];
  for (const phrase of phrases as readonly string[]) {
    if (!/[\p{L}\p{N}]/u.test(phrase.replace(SLOT, "")))
      badDefinition(`${owner}: the phrase ${quote(phrase)} would match anything. Give it a word of its own.`);
    const unknown = [...phrase.matchAll(SLOT)].find(([, field]) => !fields.includes(field as string));
    if (unknown) badDefinition(`${owner}: a phrase has ${unknown[0]}. Add that field to its input object.`);
  }
}

/**
 * Defines a skill: something that an agent can do when a message triggers it, or when a chain, a flow or the
 * model calls it. It runs as a journaled step, so a replay does not repeat a finished call.
 *
 * @example
 * const hours = skill(
 *   "hours",
 *   { description: "Gives the opening hours.", phrases: ["when are you open"], auto: true },
 *   () => ({ output: "We are open from 9 to 5." }),
 * );
 * const shop = agent("shop", { skills: [hours] });
 */
export function skill<Input = undefined, Given = undefined, Data = undefined>(
  name: string,
  options: SkillOptions<Input, Given>,
  action: SkillAction<Input, Data>,
): Skill<Given, Data>;
export function skill(name: string, options: SkillOptions, action: SkillAction<never, unknown>): Skill {
  checkDefinitionName("skill", name);
  const owner = `Skill ${quote(name)}`;
  if (typeof options?.description !== "string" || typeof action !== "function")
    badDefinition(`${owner} needs options and an action: skill(name, { description }, async (call) => ...).`);
  checkOptions(owner, options, OPTIONS);
  if (options.input) checkSchema(owner, options.input);
  if (options.pattern && !(options.pattern instanceof RegExp))
    badDefinition(`${owner}: its pattern must be a RegExp. For plain words, use phrases.`);
  if (options.approval)
    checkOptions(`${owner}: its approval`, options.approval, ["from", "text", "details", "timeout"]);
  for (const timeout of [options.timeout, options.approval?.timeout])
    inDefinition(() => millisecondsOf(timeout ?? 0), owner);
  for (const former of formerNames(options)) checkDefinitionName("skill", former);
  checkPhrases(owner, options);
  return { kind: "skill", name, type: "Skill", options, action };
}

export const isSkill = (value: unknown): value is Skill => (value as Skill | undefined)?.kind === "skill";

/** Whether a skill has this name, or had it when something under way was stored. */
export const skillHasName = (skill: Skill, name: string): boolean =>
  skill.name === name || formerNames(skill.options).includes(name);
