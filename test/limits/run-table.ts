// Runs the table in a process of its own, so that its heap can be capped. It prints one line of JSON for each limit.
import { LIMITS } from "../../shared/base/limits.ts";
import { TABLE } from "./table.ts";

const wanted = process.argv.slice(2);
for (const [limit, { holds }] of Object.entries(TABLE)) {
  if (!holds || (wanted.length > 0 && !wanted.includes(limit))) continue;
  const before = process.cpuUsage();
  const fault = await Promise.resolve(LIMITS[limit])
    .then(holds)
    .then(
      () => undefined,
      (error) => error,
    );
  const { user, system } = process.cpuUsage(before);
  console.log(JSON.stringify({ limit, fault: fault?.stack.slice(0, 700), seconds: (user + system) / 1e6 }));
}
