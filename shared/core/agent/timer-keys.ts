// A timer's key says what it is for by its first character.

export const matchTimer = (matchKey: string): string => `m${matchKey}`;

export const expiryTimer = (type: string, id: number): string => `x${JSON.stringify([type, id])}`;

/** A delayed signal that can be replaced and cancelled. */
export const keyedTimer = (key: string): string => `k${key}`;

export const pendingTimer = (id: string): string => `p${id}`;

export const matchKeyIn = (timer: string): string | undefined =>
  timer[0] === "m" ? timer.slice(1) : undefined;

export const expiryIn = (timer: string): [type: string, id: number] | undefined =>
  timer[0] === "x" ? JSON.parse(timer.slice(1)) : undefined;

/** Erases a character's copy that has gone unused. */
export const UNUSED_TIMER = "u";

export const sessionTimer = (session: string): string => `s${session}`;

/** Parked for a derived fact that a deploy has withdrawn, under the key of the match that supported it. */
export const withdrawnTimer = (matchKey: string): string => `w${matchKey}`;

/** Parked for a match that had fired, and stopped holding when such a fact went. */
export const interruptedTimer = (matchKey: string): string => `i${matchKey}`;

export const isWithdrawalTimer = (timer: string): boolean => timer[0] === "w" || timer[0] === "i";
