import type { Env } from "../shared/base/env.ts";
import type { Host } from "../shared/core/agent/host.ts";
import type { Catalog } from "../shared/core/catalog/catalog.ts";
import type { SqlStorage } from "../shared/core/store/tables.ts";
import { binding, endingWith, surroundingsOf } from "./bindings.ts";
import { callAgent } from "./call-agent.ts";
import type { CallDepth } from "./call-depth.ts";
import { applyChanges } from "./directory/agents.ts";
import { recentPauseOf } from "./directory/pauses.ts";
import { archivedSession, archivedSessions } from "./directory/sessions.ts";
import { broadcast, CHANGES_TAG, type Socket, tellChanged } from "./live/broadcast.ts";
import { modelHost } from "./model-host.ts";
import { agentsAt, routeSignal } from "./queue/routing.ts";
import { resolveCharacter } from "./registry/entries.ts";
import { openCopiedKey } from "./registry/model-keys.ts";

/** What is used of a Durable Object's state. */
export interface ObjectState {
  readonly storage: SqlStorage & {
    setAlarm(at: number): Promise<void>;
    deleteAlarm(): Promise<void>;
    deleteAll(): Promise<void>;
  };
  waitUntil(work: Promise<unknown>): void;
  acceptWebSocket(socket: Socket, tags: string[]): void;
  getWebSockets(tag?: string): Socket[];
}

export function objectHost(state: ObjectState, env: Env, catalog: Catalog, depth: CallDepth): Host {
  const { storage } = state;
  const outgoing = (ended: AbortSignal): Env => depth.limit(endingWith(env, ended), ended);
  return {
    ...modelHost(env),
    storage,
    get version() {
      return binding(env, "SYSTOLE_VERSION").id;
    },
    fleet: {
      call: (address, operation, request, ended) => callAgent(outgoing(ended), address, operation, request),
      route: (space, signal, ended) => routeSignal(outgoing(ended), catalog, space, signal),
      agentsAt: (contact, text, create) => agentsAt(env, catalog, contact, text, create),
      record: (address, changes) => applyChanges(env, address, changes),
      archivedSessions: (address) => archivedSessions(env, address),
      archivedSession: (address, name) => archivedSession(env, address, name),
      character: (space, name) => resolveCharacter(env, space, name),
      modelKey: (space, model, ended) => openCopiedKey(outgoing(ended), space, model),
      pauseOf: (address) => recentPauseOf(env, address),
    },
    // A write that fails resets the object and withholds its replies, so there is nothing to await.
    setAlarm: (at) => void (at === null ? storage.deleteAlarm() : storage.setAlarm(at)),
    broadcast: (events) => broadcast(state.getWebSockets(), events, surroundingsOf(env).clock.now()),
    changed: () => tellChanged(state.getWebSockets(CHANGES_TAG), surroundingsOf(env).clock.now()),
    background: (work) => state.waitUntil(work),
    wipe: () => storage.deleteAll(),
  };
}
