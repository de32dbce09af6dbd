import { and, desc, eq, gt, gte, lte, sql } from "drizzle-orm";
import type { SqlStorage } from "../host.ts";
import { jobs } from "./schema.ts";
import { LIMIT, param, params, read, write } from "./statement.ts";

export type JobRow = typeof jobs.$inferSelect;
export type JobPlace = Pick<JobRow, "lane" | "position">;

/** The due time of a job that is being attempted. */
export const TAKEN = -1;

const inLane = eq(jobs.lane, param("lane"));
const theJob = and(inLane, eq(jobs.position, param("position")));
const place = { lane: jobs.lane, position: jobs.position, due: jobs.due };

const selectDue = read((db) =>
  db
    .select(place)
    .from(jobs)
    .where(gte(jobs.due, param("from")))
    .orderBy(jobs.due)
    .limit(LIMIT),
);
const selectFirst = read((db) => db.select(place).from(jobs).where(inLane).orderBy(jobs.position).limit(1));
const selectLast = read((db) =>
  db.select(place).from(jobs).where(inLane).orderBy(desc(jobs.position)).limit(1),
);
const selectLane = read((db) => db.select().from(jobs).where(inLane).orderBy(jobs.position).limit(LIMIT));
const selectBeyond = read((db) =>
  db
    .select()
    .from(jobs)
    .where(gt(jobs.lane, param("lane")))
    .orderBy(jobs.lane, jobs.position)
    .limit(1),
);
const selectLanes = read((db) => db.selectDistinct({ lane: jobs.lane }).from(jobs));
const insertJob = write((db) =>
  db.insert(jobs).values({ attempts: 0, ...params("lane", "position", "due", "since", "payload") }),
);
const takeJob = write((db) =>
  db
    .update(jobs)
    .set({ due: TAKEN, ...params("attempts", "version") })
    .where(theJob),
);
const updateDue = write((db) => db.update(jobs).set(params("due")).where(theJob));
const updateAttempts = write((db) => db.update(jobs).set(params("attempts")).where(theJob));
const updateProgress = write((db) => db.update(jobs).set(params("attempts", "payload")).where(theJob));
const deleteThrough = write((db) =>
  db.delete(jobs).where(and(inLane, lte(jobs.position, param("position")))),
);
const releaseTaken = write((db) =>
  db
    .update(jobs)
    .set({
      due: param("now"),
      attempts: sql`${jobs.attempts} - (${jobs.version} is not ${param("version")})`,
    })
    .where(eq(jobs.due, TAKEN)),
);

/** The one durable queue: in order for each lane, and lanes side by side. */
export class JobStore {
  readonly #storage: SqlStorage;
  #earliest: number | undefined;

  constructor(storage: SqlStorage, empty: boolean) {
    this.#storage = storage;
    if (empty) this.#earliest = Infinity;
  }

  /** When the next job that is not being attempted falls due. */
  get earliest(): number {
    this.#earliest ??= selectDue.first(this.#storage, { from: 0, limit: 1 })?.due ?? Infinity;
    return this.#earliest;
  }

  hasTaken(): boolean {
    const due = selectDue.first(this.#storage, { from: TAKEN, limit: 1 })?.due ?? Infinity;
    if (due !== TAKEN) this.#earliest = due;
    return due === TAKEN;
  }

  /** The first job of each lane that is waiting, soonest first. */
  waiting(limit: number): Array<JobPlace & { due: number }> {
    return selectDue.all(this.#storage, { from: 0, limit }) as Array<JobPlace & { due: number }>;
  }

  /** When a lane's first job falls due; Infinity if it has none, or it is being attempted. */
  dueIn(lane: string): number {
    const due = selectFirst.first(this.#storage, { lane })?.due ?? TAKEN;
    return due === TAKEN ? Infinity : due;
  }

  lanes(): string[] {
    return selectLanes.all(this.#storage).map(({ lane }) => lane);
  }

  /** The first job of the next lane by name. */
  firstBeyond(lane: string): JobRow | undefined {
    return selectBeyond.first(this.#storage, { lane });
  }

  firstIn(lane: string): JobRow | undefined {
    return this.inLane(lane, 1)[0];
  }

  inLane(lane: string, limit: number): JobRow[] {
    return selectLane.all(this.#storage, { lane, limit });
  }

  lengthOf(lane: string): number {
    const [first, last] = [selectFirst, selectLast].map((select) => select.first(this.#storage, { lane }));
    return first && last ? last.position - first.position + 1 : 0;
  }

  /** Adds a job at the end of its lane, and gives the number of jobs ahead of it. */
  add(lane: string, payload: string, now: number, due: number): number {
    const last = selectLast.first(this.#storage, { lane });
    const position = (last?.position ?? 0) + 1;
    insertJob(this.#storage, { lane, position, payload, since: now, due: last ? null : due });
    if (last) return position - (selectFirst.first(this.#storage, { lane }) as JobPlace).position;
    if (this.#earliest !== undefined) this.#earliest = Math.min(this.#earliest, due);
    return 0;
  }

  /** Counts an attempt before it starts, so that one which kills the object is counted too. */
  take(job: JobRow, version: string): void {
    job.attempts++;
    takeJob(this.#storage, { ...job, version });
    this.#earliest = undefined;
  }

  keepTaken(job: JobPlace): void {
    this.setDue(job, TAKEN);
  }

  setDue({ lane, position }: JobPlace, due: number): void {
    updateDue(this.#storage, { lane, position, due });
    this.#earliest = undefined;
  }

  /** Makes a lane's first job due by this time at the latest. */
  hasten(lane: string, due: number): void {
    const first = selectFirst.first(this.#storage, { lane });
    if (first && (first.due ?? TAKEN) > due) this.setDue(first, due);
  }

  setAttempts({ lane, position }: JobPlace, attempts: number): void {
    updateAttempts(this.#storage, { lane, position, attempts });
  }

  setProgress({ lane, position, attempts, payload }: JobRow): void {
    updateProgress(this.#storage, { lane, position, attempts, payload });
  }

  /** Removes a lane's jobs up to this one, and makes the next one due. */
  removeThrough({ lane, position }: JobPlace, now: number): void {
    deleteThrough(this.#storage, { lane, position });
    const next = selectFirst.first(this.#storage, { lane });
    if (next) this.setDue(next, now);
    // It may have been waiting, and the soonest. A time that no job has would wake the agent for ever.
    else if (this.#earliest !== Infinity) this.#earliest = undefined;
  }

  removeLane(lane: string): void {
    deleteThrough(this.#storage, { lane, position: Number.MAX_SAFE_INTEGER });
    this.#earliest = undefined;
  }

  /** Makes the jobs that were cut off due again. An attempt that other code made is refunded. */
  releaseTaken(now: number, version: string): void {
    releaseTaken(this.#storage, { now, version });
    this.#earliest = undefined;
  }
}
