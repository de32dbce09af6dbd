import { createInterface } from "node:readline";
import type { AgentClient, AgentEvent, Answer } from "../../client/index.ts";
import { messageOf, SystoleError } from "../../shared/base/errors.ts";
import { DEFAULT_USER } from "../../shared/define/names.ts";
import { AnswerView, type Shown, showMessage } from "../answer-view.ts";
import { agentAt } from "../connect.ts";
import { EXIT } from "../exit-codes.ts";
import type { TargetOptions } from "../target.ts";
import { note, print, printJson } from "../terminal.ts";

interface ChatOptions extends TargetOptions {
  user?: string;
  session?: string;
  id?: string;
  run?: boolean;
}

class Conversation {
  /** The latest answer. */
  answer: Answer | undefined;
  readonly agent: AgentClient;
  readonly options: ChatOptions;

  constructor(path: string, options: ChatOptions) {
    this.agent = agentAt(path, options);
    this.options = options;
  }

  async say(text: string): Promise<void> {
    const { user, session, id, json, run } = this.options;
    const view = new AnswerView();
    // Text is streamed only to a terminal, since a draft may be withdrawn, and a pipe cannot take output back.
    const onText = process.stdout.isTTY && !json ? (soFar: string): void => view.grow(soFar) : undefined;
    this.answer = await this.agent.chat(text, { user, session, id, onText }).catch((error) => {
      view.reset();
      throw error;
    });
    if (json) printJson(this.answer);
    else view.finish(this.answer);
    if (run) await this.runSkills();
  }

  get offered(): string[] {
    return this.answer?.triggeredSkills.map(({ name }) => name) ?? [];
  }

  /** Executes the manual skills that the latest message triggered. */
  async runSkills(): Promise<void> {
    for (const { name, execute } of this.answer?.triggeredSkills.splice(0) ?? []) {
      const entry = await execute();
      if (entry.error)
        throw new SystoleError(entry.error.code, `The skill ${name} failed: ${entry.error.detail}`);
      if (this.options.json) printJson(entry);
      else print(entry.output ?? `(${name} ${entry.waiting ? "waits for an approval" : "has run"})`);
    }
  }
}

/**
 * Runs the interactive chat, which also shows the messages that the agent sends unprompted. One that arrives during a
 * turn is held back, since the turn's answer may include it.
 */
async function converse(conversation: Conversation): Promise<void> {
  const { agent, options } = conversation;
  const session = options.session ?? options.user ?? DEFAULT_USER;
  const answered = new Set<number | undefined>();
  const waiting: AgentEvent[] = [];
  let busy = true;

  function showWaiting(): void {
    process.stdout.write("\r\x1b[K");
    for (const { seq, data } of waiting.splice(0)) if (!answered.has(seq)) showMessage(data as Shown);
    lines.prompt(true);
  }

  function hear(event: AgentEvent): void {
    if (event.type !== "message" || ((event.data as { session?: string }).session ?? session) !== session)
      return;
    waiting.push(event);
    if (!busy) showWaiting();
  }

  const onError = (error: unknown): void =>
    note(`What the agent says by itself is no longer shown. ${messageOf(error)}`);
  const feed = await agent.watch(hear, { onError });
  // Lines that come before the loop begins would be lost, so nothing is awaited from here to there.
  const lines = createInterface({ input: process.stdin, output: process.stdout, prompt: "> " });
  lines.on("SIGINT", () => process.exit(EXIT.done));
  note(`This is the session ${session}. Leave with Ctrl-D.`);
  busy = false;
  lines.prompt();
  for await (const line of lines) {
    busy = true;
    try {
      if (line.trim() === "/run" && conversation.offered.length > 0) await conversation.runSkills();
      else if (line.trim()) await conversation.say(line);
      if (conversation.offered.length > 0) note(`Type /run to run: ${conversation.offered.join(", ")}`);
    } catch (error) {
      note(messageOf(error));
    }
    for (const { seq } of conversation.answer?.messages ?? []) answered.add(seq);
    busy = false;
    if (!Reflect.get(lines, "closed")) showWaiting();
  }
  print("");
  feed.close();
}

export async function chat(agent: string, words: string[], options: ChatOptions): Promise<void> {
  if (options.id && words.length === 0)
    throw new SystoleError("invalid", "--id names one message. Give its text too, or leave --id out.");
  const conversation = new Conversation(agent, options);
  const { stdin: input, stdout: output } = process;
  if (words.length === 0 && input.isTTY && output.isTTY && !options.json) return converse(conversation);
  // A failure ends the loop, since the later lines of a script would answer the wrong questions.
  for await (const line of words.length > 0 ? [words.join(" ")] : createInterface({ input })) {
    if (words.length === 0 && !line.trim()) continue;
    await conversation.say(line.replace(/^\uFEFF/, ""));
    if (!options.json && conversation.offered.length > 0)
      note(`Triggered, and not run without --run: ${conversation.offered.join(", ")}`);
  }
}
