// Describes an agent's definition as a tree of its parts, and renders that tree.

import { z } from "zod";
import type { AgentDefinition } from "../../define/agent.ts";
import type { Chain, Part, Runner } from "../../define/chain.ts";
import { isFallback, type ModelSource } from "../../define/model.ts";
import { Heartbeat } from "../../define/signal.ts";
import { isSkill, type Skill } from "../../define/skill.ts";
import { partsOf } from "./basic-parts.ts";

/** One part of an agent, with the parts that it is made of. */
export interface GraphNode {
  properties: Record<string, unknown>;
  type: string;
  baseType: string;
  children: Array<{ name: string; value: GraphNode }>;
}

export const GraphSchema: z.ZodType<GraphNode> = z
  .object({
    properties: z.record(z.string(), z.unknown()),
    type: z.string(),
    baseType: z.string(),
    children: z.array(z.object({ name: z.string(), value: z.lazy(() => GraphSchema) })),
  })
  .meta({ id: "GraphNode" });

type Children = Array<readonly [string, GraphNode]>;

function node(type: string, baseType: string, properties: object = {}, children: Children = []): GraphNode {
  return {
    properties: { ...properties },
    type,
    baseType,
    children: children.map(([name, value]) => ({ name, value })),
  };
}

function numbered<T>(
  name: string,
  items: readonly T[] | undefined,
  nodeOf: (item: T) => GraphNode,
): Children {
  return [...new Set(items)].map((item, position) => [`${name}[${position}]`, nodeOf(item)]);
}

function modelNode(model: ModelSource | undefined): GraphNode {
  if (!model || !isFallback(model)) return node("LLM", "llm");
  return node("LLMFallback", "llm", {}, [
    ["primary", modelNode(model.primary)],
    ["fallback", modelNode(model.fallback)],
  ]);
}

const isRunner = (child: unknown): child is Runner =>
  typeof (child as Runner | undefined)?.baseType === "string";

const beats = ({ heartbeat, freeWill, rules = [] }: AgentDefinition): boolean =>
  Boolean(heartbeat ?? freeWill) ||
  rules.some(({ conditions }) =>
    conditions.some((condition) => Reflect.get(condition, "type") === Heartbeat),
  );

/** Gives the tree of an agent's parts. `outerModel` is the model that the agent gets if it names none. */
export function graphOf(agent: AgentDefinition, outerModel?: ModelSource): GraphNode {
  const model = agent.model ?? outerModel;
  const { chains, controller, evaluator, filter } = partsOf(agent);

  function partNode({ type, properties, children = {} }: Part, baseType: string): GraphNode {
    const childNode = (child: (typeof children)[string]): GraphNode =>
      isSkill(child) || isRunner(child) ? runnerNode(child) : modelNode(child ?? model);
    return node(
      type,
      baseType,
      properties,
      Object.entries(children).map(([name, child]) => [name, childNode(child)]),
    );
  }

  const runnerNode = (runner: Runner | Skill): GraphNode =>
    isSkill(runner)
      ? partNode({ ...runner, properties: { name: runner.name } }, "skill")
      : partNode(runner, runner.baseType);

  const chainNode = ({ name, body }: Chain): GraphNode =>
    "agent" in body
      ? node("AgentChain", "chain", { name }, [["agent", graphOf(body.agent, model)]])
      : node("Chain", "chain", { name }, [["runner", runnerNode(body.runner)]]);

  const tools = Object.values(agent.tools ?? {}).filter(isSkill);
  return node("Agent", "agent", { name: agent.title ?? agent.name }, [
    ["controller", partNode(controller, "controller")],
    ...numbered("chains", chains, chainNode),
    ["evaluator", partNode(evaluator, "evaluator")],
    ["filter", partNode(filter, "filter")],
    ...numbered("rules", agent.rules, ({ name }) => node("Rule", "rule", { name })),
    ...numbered("flows", [agent.root ?? [], agent.flows ?? []].flat(), ({ name }) =>
      node("Flow", "flow", { name }),
    ),
    ...numbered("skills", [...(agent.skills ?? []), ...tools], runnerNode),
    ...numbered("actions", agent.actions, (action) =>
      node("Action", "action", { name: typeof action === "string" ? action : action.name }),
    ),
    ...(beats(agent) ? [["heartbeat", node("Heartbeat", "heartbeat")] as const] : []),
  ]);
}

export const GRAPH_FORMATS = ["json", "text", "mermaid"] as const;
export type GraphFormat = (typeof GRAPH_FORMATS)[number];

function textLines({ type, baseType, properties, children }: GraphNode, prefix = ""): string[] {
  const shown = Object.entries(properties).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  const below = children.flatMap(({ name, value }) => textLines(value, `${name}: `));
  return [`${prefix}${type} (${baseType})${shown.join("")}`, ...below.map((line) => `  ${line}`)];
}

/** Writes all but letters, digits and spaces as entities, so that no name can be read as Mermaid or HTML. */
const escaped = (text: string): string =>
  text.replace(/[^\p{L}\p{N} ]/gu, (mark) => `#${mark.codePointAt(0)};`);

function mermaidLines(root: GraphNode): string[] {
  const lines = ["flowchart LR"];
  let count = 0;
  const visit = ({ type, properties: { name }, children }: GraphNode): string => {
    const id = `n${count++}`;
    lines.push(`  ${id}["${escaped(type)}${name === undefined ? "" : `<br>${escaped(String(name))}`}"]`);
    for (const child of children) lines.push(`  ${id} -->|"${escaped(child.name)}"| ${visit(child.value)}`);
    return id;
  };
  visit(root);
  return lines;
}

/** An agent's parts and how they relate: as JSON, as indented text, or as a Mermaid flowchart. */
export function renderGraph(agent: AgentDefinition | GraphNode, format: GraphFormat = "json"): string {
  const graph = "kind" in agent ? graphOf(agent) : agent;
  if (format === "json") return JSON.stringify(graph, null, 2);
  return (format === "text" ? textLines(graph) : mermaidLines(graph)).join("\n");
}
