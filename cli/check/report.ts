import { type Finding, KINDS, type Severity } from "../../shared/app/rehearsal/finding.ts";
import type { AgentPath } from "../../shared/base/address.ts";
import { entryOf } from "../../shared/base/collections.ts";
import { quote } from "../../shared/base/errors.ts";
import { counted } from "../describe.ts";
import { oneLine } from "../terminal.ts";

/** The same finding in any number of agents of one type. */
export interface Item extends Pick<Finding, "kind" | "part" | "name" | "step"> {
  severity: Severity;
  type: string;
  agents: number;
  examples: Array<{ agent: AgentPath; session?: string | undefined; detail: string }>;
}

const EXAMPLES = 3;
const ORDER: readonly Severity[] = ["loss", "repeat", "change", "unchecked"];

/** Keeps counts and a few examples, so its size does not grow with the number of agents. */
export class Report {
  checked = 0;
  readonly #items = new Map<string, Item>();

  add(agent: AgentPath, findings: readonly Finding[]): void {
    const type = agent.slice(0, agent.indexOf("/"));
    const counted = new Set<Item>();
    for (const { kind, part, name, step, session, detail } of findings) {
      const item = entryOf(this.#items, JSON.stringify([type, part, name, kind, step]), () => ({
        severity: KINDS[kind].severity,
        type,
        part,
        name,
        kind,
        step,
        agents: 0,
        examples: [],
      }));
      if (counted.has(item)) continue;
      counted.add(item);
      if (++item.agents <= EXAMPLES) item.examples.push({ agent, session, detail });
    }
  }

  /** The findings, worst first. */
  get items(): Item[] {
    return [...this.#items]
      .sort(
        ([keyA, a], [keyB, b]) =>
          ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity) || keyA.localeCompare(keyB),
      )
      .map(([, item]) => item);
  }
}

export function describeItem({ severity, type, part, name, kind, agents, examples }: Item): string {
  const subject =
    part === "agent type" ? `agent type ${quote(type)}` : `${part}${name && ` ${quote(name)}`} of ${type}`;
  const places = examples.map(({ agent, session }) => (session ? `${agent} (session ${session})` : agent));
  const others =
    agents > 1
      ? [`Also ${places.slice(1).join(", ")}${agents > EXAMPLES ? ` and ${agents - EXAMPLES} more` : ""}`]
      : [];
  return [
    `${severity}: ${subject}: ${KINDS[kind].title} (${counted(agents, "agent")})`,
    ...[`${places[0]}: ${examples[0]?.detail}`, ...others].map((line) => `  ${line}`),
  ]
    .map(oneLine)
    .join("\n");
}

export function summarize(items: readonly Item[]): string {
  if (items.length === 0) return "nothing would be lost, repeated or changed";
  const count = (severity: Severity): number => items.filter((item) => item.severity === severity).length;
  const losses = count("loss") === 1 ? "1 loss" : `${count("loss")} losses`;
  const summary = `${losses}, ${counted(count("repeat"), "repeat")}, ${counted(count("change"), "change")}`;
  return count("unchecked") > 0 ? `${summary}, and some agents unchecked` : summary;
}
