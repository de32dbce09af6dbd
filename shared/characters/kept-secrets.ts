// The secrets that seal model keys are derived from tokens, and kept in one internal object. No route reads
// it.
import type { Hub } from "../core/agent/agent.ts";
import type { RequestOf } from "../core/agent/protocol.ts";

const NAMESPACE = "secrets";

export const readSecret = (hub: Hub, { id }: RequestOf<"readSecret">): string | null =>
  hub.stored?.kv.get<string>(NAMESPACE, id) ?? null;

export function keepSecret(hub: Hub, { id, secret }: RequestOf<"keepSecret">): null {
  if (readSecret(hub, { id }) === null) hub.commit(({ kv }) => kv.put(NAMESPACE, id, secret));
  return null;
}
