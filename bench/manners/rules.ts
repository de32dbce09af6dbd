// Miss Manners: seat the guests so that neighbours differ in sex and share a hobby, by depth-first search.
// rules.clp is the same program for CLIPS, condition for condition.
import { agent, fact, rule, type SignalResult, signal } from "systole";
import { z } from "zod";
import type { SocketState } from "./guests.ts";

const Sex = z.enum(["f", "m"]);

export const Invite = signal(
  "invite",
  z.object({ guests: z.array(z.object({ name: z.string(), sex: Sex, hobbies: z.array(z.int()) })) }),
);

/** One for each hobby of each guest. */
const Guest = fact("guest", z.object({ name: z.string(), sex: Sex, hobby: z.int() }));
const Table = fact("table", z.object({ seats: z.int() }));
const RunContext = fact("stage", z.object({ name: z.enum(["start", "extend", "copy", "check", "report"]) }));
const Counter = fact("counter", z.object({ next: z.int() }));
/** A node of the search: its parent's row of guests, with one more on the end. */
const Seating = fact(
  "seating",
  z.object({ id: z.int(), parent: z.int(), seat: z.int(), guest: z.string(), copied: z.boolean() }),
);
const Place = fact("place", z.object({ seating: z.int(), seat: z.int(), guest: z.string() }));
const Tried = fact("tried", z.object({ seating: z.int(), guest: z.string(), hobby: z.int() }));

/** Stands for the loading of facts, so it is not one of the eight and its firing is not counted. */
const load = rule("load the guests")
  .on("invitation", Invite)
  .do(({ invitation: { guests } }, self) => {
    for (const { name, sex, hobbies } of guests)
      for (const hobby of hobbies) self.insert(Guest, { name, sex, hobby });
    self.insert(Table, { seats: guests.length });
    self.insert(Counter, { next: 1 });
    self.insert(RunContext, { name: "start" });
  });

const manners = [
  rule("seat the first guest")
    .match("stage", RunContext, { name: "start" })
    .match("guest", Guest)
    .match("counter", Counter)
    .do(({ stage, guest, counter }, self) => {
      self.insert(Seating, { id: counter.next, parent: 0, seat: 1, guest: guest.name, copied: true });
      self.insert(Place, { seating: counter.next, seat: 1, guest: guest.name });
      self.update(counter, { next: counter.next + 1 });
      self.update(stage, { name: "extend" });
    }),

  rule("seat a neighbour")
    .match("stage", RunContext, { name: "extend" })
    .match("seating", Seating, { copied: true })
    .match("left", Guest, ({ seating }) => ({ name: seating.guest }))
    .match(
      "right",
      Guest,
      ({ left }) => ({ hobby: left.hobby }),
      (right, { left }) => right.sex !== left.sex,
    )
    .match("counter", Counter)
    .not(Place, ({ seating, right }) => ({ seating: seating.id, guest: right.name }))
    .not(Tried, ({ seating, right }) => ({ seating: seating.id, guest: right.name, hobby: right.hobby }))
    .do(({ stage, seating, right, counter }, self) => {
      const seat = seating.seat + 1;
      self.insert(Seating, { id: counter.next, parent: seating.id, seat, guest: right.name, copied: false });
      self.insert(Place, { seating: counter.next, seat, guest: right.name });
      self.insert(Tried, { seating: seating.id, guest: right.name, hobby: right.hobby });
      self.update(counter, { next: counter.next + 1 });
      self.update(stage, { name: "copy" });
    }),

  rule("copy a place", { salience: 1 })
    .match("stage", RunContext, { name: "copy" })
    .match("seating", Seating, { copied: false })
    .match("place", Place, ({ seating }) => ({ seating: seating.parent }))
    .not(Place, ({ seating, place }) => ({ seating: seating.id, guest: place.guest }))
    .do(({ seating, place }, self) =>
      self.insert(Place, { seating: seating.id, seat: place.seat, guest: place.guest }),
    ),

  rule("finish copying")
    .match("stage", RunContext, { name: "copy" })
    .match("seating", Seating, { copied: false })
    .do(({ stage, seating }, self) => {
      self.update(seating, { copied: true });
      self.update(stage, { name: "check" });
    }),

  rule("stop at a full table", { salience: 1 })
    .match("stage", RunContext, { name: "check" })
    .match("table", Table)
    .match("seating", Seating, ({ table }) => ({ seat: table.seats }))
    .do(({ stage }, self) => self.update(stage, { name: "report" })),

  rule("go on")
    .match("stage", RunContext, { name: "check" })
    .do(({ stage }, self) => self.update(stage, { name: "extend" })),

  rule("report a seat", { salience: 1 })
    .match("stage", RunContext, { name: "report" })
    .match("table", Table)
    .match("seating", Seating, ({ table }) => ({ seat: table.seats }))
    .match("place", Place, ({ seating }) => ({ seating: seating.id }))
    .do(({ place }, self) => {
      self.retract(place);
      self.emit("seat", { seat: place.seat, name: place.guest });
    }),

  rule("end")
    .match("stage", RunContext, { name: "report" })
    .do(({ stage }, self) => self.retract(stage)),
];

export const party = agent("party", { rules: [load, ...manners] });

export interface Solution {
  firings: number;
  seats: SocketState[];
}

export const countFirings = (fired: readonly string[]): number =>
  fired.filter((name) => name !== load.name).length;

export const solutionIn = ({ fired, events }: SignalResult): Solution => ({
  firings: countFirings(fired),
  seats: events.map(({ data }) => data as SocketState),
});
