import { rowsWith } from "../../support/rows.ts";
import { ERASED, KEPT, NURSE } from "../erasure/app.ts";
import { Broken } from "../record.ts";

/** No row of any object or of D1 has the person's id, their number or a word of theirs. */
export function erasedIsGone({ world }, when) {
  const [row] = rowsWith(world, ERASED.user, ERASED.phone, "gone-t");
  if (row) throw new Broken(12, `${when}, a row still had the erased person: ${row}`);
}

/** All that the other person was told had arrived is still held, and what they had passed on reached the nurse. */
export async function keptIsWhole({ callers, meet }) {
  const exportOf = async (user) =>
    JSON.stringify((await callers.call("GET", `/v1/people/${user}/export`)).body);
  const own = await exportOf(KEPT.user);
  const alerts = JSON.stringify(
    (await callers.call("GET", `/v1/agents/${NURSE}/sessions/kim/turns?limit=1000`)).body,
  );
  for (const { person, word, door, body, acknowledged } of callers.requests) {
    if (!acknowledged) continue;
    if (person === ERASED) meet(`erased: ${door}`);
    else if (!own.includes(word)) throw new Broken(12, `the other person has lost ${word}`);
    else if (/^(tell|post|work|nag) /.test(body.text ?? "tell ") && !alerts.includes(word))
      throw new Broken(12, `the nurse has lost ${word}, which is the other person's`);
  }
}
