import type { AgentDefinition } from "../../define/agent.ts";
import { type GraphNode, graphOf } from "./graph.ts";

export const GRAPH_FORMATS = ["json", "text", "mermaid"] as const;
export type GraphFormat = (typeof GRAPH_FORMATS)[number];

function textLines({ type, baseType, properties, children }: GraphNode, prefix = ""): string[] {
  const shown = Object.entries(properties).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  const below = children.flatMap(({ name, value }) => textLines(value, `${name}: `));
  return [`${prefix}${type} (${baseType})${shown.join("")}`, ...below.map((line) => `  ${line}`)];
}

/** All but letters, digits and spaces become entities, so that no name can be read as Mermaid or HTML. */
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
