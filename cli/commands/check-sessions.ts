import { type Client, SystoleError } from "../../client/index.ts";
import type { SessionChange } from "../../shared/chat/turn/rehearse.ts";
import { connect, withLocalCode } from "../connect.ts";
import { counted } from "../describe.ts";
import { EXIT } from "../exit-codes.ts";
import { readJson } from "../files.ts";
import type { TargetOptions } from "../target.ts";
import { endProgress, oneLine, print, printJson, progress } from "../terminal.ts";
import { storedSessions } from "./sessions.ts";

interface CheckOptions extends TargetOptions {
  of?: string;
  deployed?: boolean;
  strict?: boolean;
}

type Place = { file: string } | { type: string; id: string; session: string };

interface Subject {
  place: Place;
  /** Gives the serialized session, or undefined if it has gone since it was listed. */
  read(): Promise<unknown>;
}

const AT_ONCE = 10;

const hasCode = (error: unknown, ...codes: string[]): error is SystoleError =>
  error instanceof SystoleError && codes.includes(error.code);

async function waitingSessions(client: Client, scope: string | undefined): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for await (const { type, id, session, flow } of storedSessions(client, scope)) {
    const read = async (): Promise<unknown> => {
      try {
        return JSON.parse(await client.agent(`${type}/${id}`).session(session).export({ turns: 0 }));
      } catch (error) {
        if (hasCode(error, "unknown_type")) return { type };
        if (!hasCode(error, "not_found", "unknown_agent")) throw error;
      }
    };
    if (flow !== null) subjects.push({ place: { type, id, session }, read });
  }
  return subjects;
}

async function changesTo(code: Client, { place, read }: Subject): Promise<SessionChange[]> {
  const document = await read();
  if (document === undefined) return [];
  const type = (document as { type?: unknown } | null)?.type;
  if (typeof type !== "string")
    throw new SystoleError("invalid", `${nameOf(place)} is no serialized session.`);
  try {
    return (await code.type(type).check(document as object)).changes;
  } catch (error) {
    if (!hasCode(error, "unknown_type", "invalid")) throw error;
    return [{ flow: "", change: "lost", step: null, detail: error.message }];
  }
}

const nameOf = (place: Place): string =>
  "file" in place ? place.file : `${place.type}/${place.id} ${place.session}`;

export async function checkSessions(files: string[], options: CheckOptions): Promise<void> {
  const subjects: Subject[] =
    files.length > 0
      ? files.map((file) => ({ place: { file }, read: () => readJson(file) }))
      : await waitingSessions(connect(options), options.of);
  const items: Array<Place & { changes: SessionChange[] }> = [];

  async function checkAll(code: Client): Promise<void> {
    for (let done = 0; done < subjects.length; done += AT_ONCE) {
      if (done % 100 === 0) progress(`Checked ${done} of ${subjects.length} ...`);
      const checked = await Promise.all(
        subjects
          .slice(done, done + AT_ONCE)
          .map(async (subject) => ({ ...subject.place, changes: await changesTo(code, subject) })),
      );
      items.push(...checked.filter(({ changes }) => changes.length > 0));
    }
  }
  await (options.deployed ? checkAll(connect(options)) : withLocalCode(checkAll));
  endProgress();

  const lost = items.filter(({ changes }) => changes.some(({ change }) => change === "lost")).length;
  const repeats = items.some(({ changes }) => changes.some(({ replaces }) => replaces !== undefined));
  if (repeats || (options.strict ? items.length : lost) > 0) process.exitCode = EXIT.failed;
  if (options.json) return printJson({ checked: subjects.length, items });
  for (const item of items)
    for (const { change, detail } of item.changes) print(oneLine(`${nameOf(item)}: ${change}. ${detail}`));
  print(`Checked ${counted(subjects.length, "session")}: ${lost} lost, ${items.length - lost} changed.`);
}
