import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel } from "ai";
import { entryOf, SmallCache } from "../base/collections.ts";

interface Server {
  url: string;
  key: string | undefined;
  fetch: typeof fetch;
  /** Added to each request, where it has no value of its own. */
  fields?: Record<string, unknown> | undefined;
}

const createModel = (name: string, { url, key, fetch, fields }: Server): LanguageModel =>
  createOpenAICompatible({
    name: "systole",
    baseURL: url.replace(/\/chat\/completions\/?$/, ""),
    apiKey: key,
    includeUsage: true,
    supportsStructuredOutputs: true,
    fetch,
    transformRequestBody: fields && ((body) => ({ ...fields, ...JSON.parse(JSON.stringify(body)) })),
  })(name);

const MAX_KEPT = 64;

/** By the way that they fetch. Making one builds its schemas anew, which costs more than a call. */
const kept = new WeakMap<typeof fetch, SmallCache<LanguageModel>>();

/** A model on an OpenAI-compatible server. */
export function compatibleModel(name: string, server: Server): LanguageModel {
  const models = entryOf(kept, server.fetch, () => new SmallCache(MAX_KEPT));
  return entryOf(models, JSON.stringify([name, server]), () => createModel(name, server));
}
