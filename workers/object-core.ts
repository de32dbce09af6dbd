import { EXTENSIONS } from "../shared/app/extensions.ts";
import type { Env } from "../shared/base/env.ts";
import { sharingZeroTimers } from "../shared/base/time.ts";
import type { Host } from "../shared/core/agent/host.ts";
import type { Call, Reply } from "../shared/core/agent/protocol.ts";
import type { Catalog } from "../shared/core/catalog/catalog.ts";
import { AgentRuntime } from "../shared/core/runtime/runtime.ts";
import { binding, endingWith, surroundingsOf } from "./bindings.ts";
import { CallDepth, callAgent } from "./call-agent.ts";
import { applyChanges, unindexLost } from "./directory/agents.ts";
import { archivedMemory } from "./directory/memories.ts";
import { readCachedPause } from "./directory/pauses.ts";
import { archiveContents, archivedSession } from "./directory/sessions.ts";
import { broadcast, CHANGES_TAG, closeSocketsOf, tellChanged } from "./live/broadcast.ts";
import { Sockets } from "./live/sockets.ts";
import { budgetCaller, modelHost } from "./model-host.ts";
import type { ObjectState } from "./object-state.ts";
import { peopleFleet } from "./people/fleet.ts";
import { withLink } from "./people/linking.ts";
import { agentsAt, routeSignal } from "./queue/routing.ts";
import { resolveCharacter } from "./registry/entries.ts";
import { openCopiedKey, sealKey, tryToOpen } from "./registry/model-keys.ts";

/** The logic of a Durable Object, apart from its class, so that the platform and the simulator run the same code. */
export interface ObjectCore {
  readonly sockets: Sockets;
  call(call: Call): Promise<Reply>;
  alarm(): Promise<void>;
  /** Whether some work is already due and is only waiting for the alarm. */
  isBehind(): boolean;
}

export function objectCore(state: ObjectState, env: Env, catalog: Catalog): ObjectCore {
  catalog.extensions.setBuiltIn(EXTENSIONS);
  const depth: CallDepth = new CallDepth(() => runtime.requestAlarm());
  const runtime = new AgentRuntime(objectHost(state, env, catalog, depth), catalog);
  return {
    sockets: new Sockets(state, env, catalog, runtime),
    call(call) {
      depth.enter(call.depth);
      return runtime.handle(call);
    },
    alarm() {
      depth.enter();
      return runtime.alarm();
    },
    isBehind: () => depth.waiting || runtime.isBehind,
  };
}

/** Gives the runtime its access to the platform: storage, the alarm, sockets, D1 and other agents. */
function objectHost(state: ObjectState, env: Env, catalog: Catalog, depth: CallDepth): Host {
  const { storage } = state;
  const outgoing = (ended: AbortSignal): Env => depth.limit(endingWith(env, ended), ended);
  return {
    ...modelHost(env),
    clock: sharingZeroTimers(surroundingsOf(env).clock),
    askBudget: budgetCaller(outgoing),
    searchDocuments: (hub, request, ended) => callAgent(outgoing(ended), hub, "searchDocuments", request),
    storage,
    get version() {
      return binding(env, "SYSTOLE_VERSION").id;
    },
    fleet: {
      ...peopleFleet(env, catalog),
      call: (address, operation, request, ended) => callAgent(outgoing(ended), address, operation, request),
      route: (space, signal, ended) => routeSignal(outgoing(ended), catalog, space, signal),
      agentsAt: async (contact, text, create) =>
        agentsAt(env, catalog, await withLink(env, catalog, contact), text, create),
      record: (address, changes) => applyChanges(env, address, changes),
      archiveContents: (address) => archiveContents(env, address),
      archivedMemory: (address, user) => archivedMemory(env, address, user),
      archivedSession: (address, name) => archivedSession(env, address, name),
      character: (space, name) => resolveCharacter(env, space, name),
      modelKey: (space, model, ended) => openCopiedKey(outgoing(ended), space, model),
      unindexLost: (...lost) => unindexLost(env, ...lost),
      seal: (text, ended) => sealKey(outgoing(ended), text),
      unseal: (sealedKey, ended) => tryToOpen(outgoing(ended), { sealedKey }),
      pauseOf: (address) => readCachedPause(env, address),
    },
    // These need no await. If the write fails, the platform resets the object and withholds its responses.
    setAlarm: (at) => void (at === null ? storage.deleteAlarm() : storage.setAlarm(at)),
    broadcast(events) {
      const sockets = state.getWebSockets();
      if (sockets.length > 0) broadcast(sockets, events, surroundingsOf(env).clock.now());
    },
    changed() {
      const sockets = state.getWebSockets(CHANGES_TAG);
      if (sockets.length > 0) tellChanged(sockets, surroundingsOf(env).clock.now());
    },
    closeSockets: (token) => closeSocketsOf(state.getWebSockets(), token),
    background: (work) => state.waitUntil(work),
    wipe: () => storage.deleteAll(),
  };
}
