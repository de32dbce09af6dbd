import type { Client } from "../../client/index.ts";
import { listOf, SystoleError } from "../../shared/base/errors.ts";
import type { GraphNode } from "../../shared/chat/chains/graph.ts";
import { type GraphFormat, renderGraph } from "../../shared/chat/chains/graph.ts";
import { connect, withLocalCode } from "../connect.ts";
import type { TargetOptions } from "../target.ts";
import { print, printJson } from "../terminal.ts";

async function onlyType(client: Client): Promise<string> {
  const names = (await client.types()).items.map(({ name }) => name);
  if (names.length === 1) return names[0] as string;
  throw new SystoleError("invalid", `Name an agent type. The app has ${listOf(names)}.`);
}

export async function graph(
  given: string | undefined,
  options: TargetOptions & { format: GraphFormat },
): Promise<void> {
  async function read(client: Client): Promise<GraphNode> {
    const type = given?.split("/", 1)[0] || (await onlyType(client));
    return client.type(type).graph();
  }
  const node = await (options.url || options.data ? read(connect(options)) : withLocalCode(read));
  if (options.json) printJson(node);
  else print(renderGraph(node, options.format));
}
