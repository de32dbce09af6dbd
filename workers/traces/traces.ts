import { badDefinition, quote } from "../../shared/base/errors.ts";
import type { Catalog, Plugin } from "../../shared/core/catalog/catalog.ts";
import { checkOptions } from "../../shared/define/checks.ts";
import { definePlugin } from "../plugin.ts";
import { agentTracer } from "./agent-tracer.ts";
import { SpanTree } from "./span-tree.ts";

/** What `traces()` takes. */
export interface TraceOptions {
  /**
   * Also records prompts, answers, the input and output of tools, and the wording of errors. It is off by default,
   * since a span outlives the erasure of a person.
   */
  content?: boolean;
}

// The app is also loaded by tests in Node, which lacks this module. Nothing is traced there.
const platform = await import("cloudflare:workers").catch(() => undefined);

/** The plugin is of use only where Cloudflare records traces, and those hold the path of each outgoing request. */
function check({ channels }: Catalog): void {
  for (const { name, secretInUrls } of channels.values())
    if (secretInUrls)
      badDefinition(
        `traces() cannot be used with the channel ${quote(name)}, since Cloudflare's traces would record ${secretInUrls}. ` +
          "Remove traces(), and set traces.enabled = false in wrangler.toml.",
      );
}

/**
 * Adds spans for cycles, rules, turns, steps, model calls, tools and deliveries to the traces that Cloudflare records.
 *
 * @example
 * export const app = createApp({ agents, plugins: [traces()] });
 */
export function traces(options: TraceOptions = {}): Plugin {
  checkOptions("traces()", options, ["content"]);
  const { content = false } = options;
  if (typeof content !== "boolean") badDefinition("traces(): content must be true or false.");
  // In `systole check` it is a function that does nothing.
  if (typeof platform?.tracing !== "object") return definePlugin("traces", { check });
  const tree = new SpanTree(platform.tracing, content);
  return definePlugin("traces", {
    check,
    extension: {
      tracer: agentTracer(tree),
      openOperations: { holdTrace: (_, { id }) => tree.holds.arrive(id) },
    },
  });
}
