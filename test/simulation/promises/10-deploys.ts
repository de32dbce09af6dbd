// The releases also rename two steps. The checks of promise 4 hold those to one effect and one key.
import { BILLING_DELAYS, VOUCHER_LIFE } from "../accounts.ts";
import { LATEST_ALARM } from "../hazards.ts";
import { Broken, show } from "../record.ts";

/** Whatever was deployed or rolled back, each account is greeted once, is billed once, and keeps all its data. */
export function deploys({ events, eventsOf, marks, erased, hazards }, meet) {
  const enrolments = events.filter(({ type, agent, at }) => type === "enrolled" && !erased(agent, at));
  for (const { token, agent, seq, opened, note = "" } of enrolments) {
    const fail = (detail) => {
      throw new Broken(10, `the account ${token} of ${agent} ${detail}`);
    };
    for (const type of ["greeted", "billed"])
      if (marks(token, type).length !== 1) fail(`was ${type} ${marks(token, type).length} times`);
    const [{ at: billed }] = marks(token, "billed");
    const [soonest, latest] = BILLING_DELAYS.map((delay) => opened + delay);
    if (billed < soonest || billed > hazards.deadline(agent, latest, LATEST_ALARM))
      fail(`was billed after ${billed - opened} ms`);

    const surveys = eventsOf[agent].filter((event) => event.type === "surveyed" && event.seq > seq);
    for (const [earlier, { release, accounts, vouchers, now }] of surveys.entries()) {
      const found = accounts.filter((account) => account.token === token);
      const expected = [{ token, opened, surveys: earlier, ...(release === 1 && { note }) }];
      if (show(found) !== show(expected)) fail(`was found as ${show(found)}, and not ${show(expected)}`);
      const { length } = vouchers.filter((voucher) => voucher === token);
      if (length !== (now < opened + VOUCHER_LIFE ? 1 : 0))
        fail(`had ${length} vouchers after ${now - opened} ms`);
    }

    const isDeployed = (from, to) => hazards.during(agent, from, to).some(({ what }) => what === "deploy");
    if (isDeployed(opened, billed)) meet("a deploy before a deadline");
    if (isDeployed(billed, latest)) meet("a deploy between a deadline's two times");
    if (note && surveys.some(({ release }) => release === 0)) meet("an update by code that lacks a field");
  }
}
