import { createWorkersAI } from "workers-ai-provider";
import type { Env } from "../shared/base/env.ts";
import type { ModelHost } from "../shared/models/host.ts";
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
