import { createWorkersAI } from "workers-ai-provider";
import type { Env } from "../shared/env.ts";
import type { ModelHost } from "../shared/host.ts";
import { surroundingsOf } from "./bindings.ts";

export function modelHost(env: Env): ModelHost {
  return {
    ...surroundingsOf(env),
    env,
    hostedModel(name) {
      const workersAi = Reflect.get(env, "AI");
      return workersAi ? createWorkersAI({ binding: workersAi })(name) : undefined;
    },
  };
}
