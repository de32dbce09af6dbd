import { z } from "zod";
import { unlessThrown } from "../base/errors.ts";

/**
 * Identifies the part of a message that a delivery report is about. The platform stores it as a token and
 * sends it back.
 */
export interface Receipt {
  space: string;
  agent: string;
  id: string;
  /** The message's place in the event feed. */
  event: number;
  hops: number;
  part: number;
  last: boolean;
  windowOpen: boolean;
}

/** A token holds the fields of a receipt as a list, since platforms allow it little room. */
const Token = z.tuple([
  z.string(),
  z.string(),
  z.string(),
  z.int(),
  z.int(),
  z.int(),
  z.boolean(),
  z.boolean(),
]);

export const encodeReceipt = ({ space, agent, id, event, hops, part, last, windowOpen }: Receipt): string =>
  JSON.stringify([space, agent, id, event, hops, part, last, windowOpen]);

/** Reads a token. It gives undefined for that of a message which another program sent from the same account. */
export function decodeReceipt(token: string): Receipt | undefined {
  const fields = unlessThrown(() => Token.parse(JSON.parse(token)));
  if (!fields) return undefined;
  const [space, agent, id, event, hops, part, last, windowOpen] = fields;
  return { space, agent, id, event, hops, part, last, windowOpen };
}
