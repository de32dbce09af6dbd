import type { Env } from "../shared/base/env.ts";
import type { Call, Reply } from "../shared/core/agent/protocol.ts";
import type { Catalog } from "../shared/core/catalog/catalog.ts";
import { AgentRuntime } from "../shared/core/runtime/runtime.ts";
import { CallDepth } from "./call-depth.ts";
import { Sockets } from "./live/sockets.ts";
import { type ObjectState, objectHost } from "./object-host.ts";

/** What one object holds in memory, on the platform or in the simulator. */
export interface ObjectCore {
  readonly sockets: Sockets;
  call(call: Call): Promise<Reply>;
  alarm(): Promise<void>;
  /** Whether work that is due already waits for the alarm. */
  isBehind(): boolean;
}

export function objectCore(state: ObjectState, env: Env, catalog: Catalog): ObjectCore {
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
