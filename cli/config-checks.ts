import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { unstable_readConfig } from "wrangler";
import type { Check } from "../shared/base/check.ts";
import { isSecretName } from "../shared/base/env.ts";
import { DEAD_QUEUE_SUFFIX } from "../workers/queue/consumer.ts";

type Config = ReturnType<typeof unstable_readConfig>;

const readConfig = (file: string): Config => unstable_readConfig({ config: file }, { hideWarnings: true });

function objectFault({ durable_objects, migrations }: Config): string | undefined {
  const bound = durable_objects.bindings.find(({ name }: { name: string }) => name === "SYSTOLE_AGENTS");
  if (!bound)
    return 'Add [[durable_objects.bindings]] with name = "SYSTOLE_AGENTS" and class_name = "AgentObject".';
  const onSqlite = migrations.some(
    (step: { new_sqlite_classes?: string[]; renamed_classes?: Array<{ to: string }> }) =>
      step.new_sqlite_classes?.includes(bound.class_name) ||
      step.renamed_classes?.some(({ to }) => to === bound.class_name),
  );
  if (!onSqlite) return `Add [[migrations]] with a tag and new_sqlite_classes = ["${bound.class_name}"].`;
}

function queueFault({ queues: { producers = [], consumers = [] } }: Config): string | undefined {
  const queue = producers.find(({ binding }: { binding: string }) => binding === "SYSTOLE_QUEUE")?.queue;
  const consumerOf = (name: string) =>
    consumers.find((consumer: { queue: string }) => consumer.queue === name);
  if (!queue) return 'Add [[queues.producers]] with binding = "SYSTOLE_QUEUE".';
  if (queue.endsWith(DEAD_QUEUE_SUFFIX))
    return `Rename the queue ${queue}: only the dead-letter queue's name ends in ${DEAD_QUEUE_SUFFIX}.`;
  if (!consumerOf(queue)) return `Nothing reads the queue. Add [[queues.consumers]] with queue = "${queue}".`;
  const dead = consumerOf(queue)?.dead_letter_queue;
  if (!dead?.endsWith(DEAD_QUEUE_SUFFIX))
    return `Give the queue's consumer dead_letter_queue = "${queue}${DEAD_QUEUE_SUFFIX}".`;
  if (!consumerOf(dead))
    return `Nothing reads dead letters. Add [[queues.consumers]] with queue = "${dead}".`;
}

/** The local runtime gives a version by itself, so only a deploy would show that it is missing. */
const versionFault = ({ version_metadata }: Config): string | undefined =>
  version_metadata?.binding === "SYSTOLE_VERSION"
    ? undefined
    : 'Add [version_metadata] with binding = "SYSTOLE_VERSION".';

/** From this date on, the platform keeps an object in memory while a job of its waits for a model or a delivery. */
const OLDEST_DATE = "2026-10-01";

function dateCheck({ compatibility_date: date, compatibility_flags: flags }: Config): Check {
  const name = "compatibility";
  const fix = `Set compatibility_date = "${OLDEST_DATE}" or later.`;
  if (!date) return { name, status: "failed", detail: `There is no compatibility date. ${fix}` };
  if (date >= OLDEST_DATE || flags.includes("durable_object_io_tasks_prevent_eviction"))
    return { name, status: "ok", detail: `The date is ${date}` };
  const detail = `With the date ${date}, Cloudflare may evict an agent in the middle of a long step. ${fix}`;
  return { name, status: "warning", detail };
}

function logsCheck({ observability }: Config): Check {
  const name = "logs";
  const warning = (detail: string): Check => ({ name, status: "warning", detail });
  if (!(observability?.logs?.enabled ?? observability?.enabled))
    return warning("Errors that no caller is told of are not kept. Add [observability] with enabled = true.");
  if (!observability?.redact_query_string)
    return warning(
      "Logs would keep the secrets in signed links and in some webhooks' addresses. Add redact_query_string = true to [observability].",
    );
  return { name, status: "ok", detail: "Cloudflare keeps the Worker's logs" };
}

/** Judges the Worker's check `traces`, which it gives if a channel has a secret in its URLs. */
export function judgeTraces(file: string, check: Check): Check {
  const { observability } = readConfig(file);
  const detail = `${check.detail} Set traces.enabled = false in [observability].`;
  if (observability?.traces?.enabled) return { ...check, status: "failed", detail };
  // Cloudflare has announced that `enabled` alone will turn traces on, from some compatibility date.
  const isLeftOpen = observability?.enabled && observability.traces?.enabled === undefined;
  return isLeftOpen
    ? { ...check, status: "warning", detail }
    : { ...check, detail: "Cloudflare's traces are off" };
}

function exposure({ vars }: Config, root: string): string | undefined {
  const inTheOpen = Object.keys(vars).filter((name) => isSecretName(name) && !/PUBLIC/i.test(name));
  if (inTheOpen.length > 0)
    return `Move ${inTheOpen.join(", ")} from [vars] to .dev.vars, and deploy each with: wrangler secret put`;
  // Git answers 1 for a file that it does not ignore, and 128 outside a repository.
  const inGit = (): boolean =>
    spawnSync("git", ["check-ignore", "-q", ".dev.vars"], { cwd: root }).status === 1;
  if (existsSync(join(root, ".dev.vars")) && inGit())
    return "Git does not ignore .dev.vars. Add it to .gitignore.";
}

/** What only the configuration can show. The Worker checks the rest itself. */
export function configChecks(file: string): Check[] {
  const config = readConfig(file);
  const name = basename(file);
  const faults = [objectFault, queueFault, versionFault].flatMap((find) => find(config) ?? []);
  const exposed = exposure(config, dirname(file));
  return [
    ...faults.map((detail): Check => ({ name, status: "failed", detail })),
    ...(faults.length > 0
      ? []
      : [{ name, status: "ok", detail: "It has the object class and both queues" } as const]),
    dateCheck(config),
    logsCheck(config),
    { name: "secrets", status: exposed ? "warning" : "ok", detail: exposed ?? "None is in a file for git" },
  ];
}
