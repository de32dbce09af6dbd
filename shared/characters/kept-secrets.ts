// One object of the runtime's own keeps the sealing secrets that were derived from tokens. No route reads it.
import type { Agent } from "../agent/context.ts";
import { createHub } from "../live/hub.ts";
import type { RequestOf } from "../protocol.ts";

const SHELF = "secrets";

export const readSecret = (hub: Agent, { id }: RequestOf<"readSecret">): string | null =>
  hub.stored?.shelves.get<string>(SHELF, id) ?? null;

export function keepSecret(hub: Agent, { id, secret }: RequestOf<"keepSecret">): null {
  if (readSecret(hub, { id }) === null)
    hub.commit(() => {
      if (!hub.alive) createHub(hub);
      hub.store.shelves.put(SHELF, id, secret);
    });
  return null;
}
