import { type Client, everyItem } from "../../client/index.ts";
import type { SessionFormat } from "../../shared/chat/state/state.ts";
import { agentAt, connect } from "../connect.ts";
import { counted, timeOf } from "../describe.ts";
import { readJson, replaceFile } from "../files.ts";
import type { TargetOptions } from "../target.ts";
import { endProgress, note, oneLine, print, printJson, printTable, progress } from "../terminal.ts";

type Listed = Awaited<ReturnType<Client["sessions"]>>["items"][number];

/** The stored sessions of the space, of a type, or of the agent at "type/id". */
export async function* storedSessions(client: Client, scope = ""): AsyncGenerator<Listed> {
  const [type, ...id] = scope.split("/");
  let count = 0;
  for await (const listed of everyItem((page) =>
    client.sessions({ ...page, type, id: id.join("/"), limit: 1000 }),
  )) {
    if (++count % 1000 === 0) progress(`Listed ${count} sessions ...`);
    yield listed;
  }
}

export async function list(scope: string | undefined, options: TargetOptions): Promise<void> {
  const rows = [["AGENT", "SESSION", "CHANGED", "FLOW", "QUESTION"]];
  for await (const listed of storedSessions(connect(options), scope)) {
    const { type, id, session, updatedAt, flow, question } = listed;
    if (options.json) printJson(listed);
    else rows.push([`${type}/${id}`, session, timeOf(updatedAt), flow ?? "-", question ?? "-"]);
  }
  endProgress();
  if (rows.length > 1) printTable(rows);
  else if (!options.json) note("No sessions are stored. One is listed within 10 s of its first message.");
}

export async function save(
  agent: string,
  session: string,
  file: string | undefined,
  { format, turns, ...options }: TargetOptions & { format: SessionFormat; turns?: number },
): Promise<void> {
  const text = await agentAt(agent, options).session(session).export({ format, turns });
  if (file === undefined || file === "-")
    return options.json ? printJson(JSON.parse(text)) : print(text.trimEnd());
  replaceFile(file, text);
  const bytes = Buffer.byteLength(text);
  if (options.json) printJson({ file, bytes });
  else print(`Saved ${counted(bytes, "byte")} to ${file}`);
}

export async function load(
  agent: string,
  session: string,
  file: string,
  { user, ...options }: TargetOptions & { user?: string },
): Promise<void> {
  const document = (await readJson(file)) as object;
  const status = await agentAt(agent, options).session(session).load(document, { user });
  if (options.json) return printJson(status);
  print(oneLine(`Loaded as the session ${status.name} of ${agent}.`));
  for (const { flow, waits } of status.flows)
    for (const { name, text } of waits) print(oneLine(`${flow} waits at ${name}${text ? `: ${text}` : ""}`));
}
