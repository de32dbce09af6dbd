// The part of the app that each deploy edits. The second release renames two fact types and its rules, adds a field
// and moves a deadline. The first knows nothing of that, so going back to it is a true rollback.
import { fact, rule, signal } from "systole";
import { z } from "zod";

/** How long after its opening an account is billed, in each release. */
export const BILLING_DELAYS = [10_000, 40_000];
export const VOUCHER_LIFE = 3_600_000;

const Enrol = signal("enrol", z.object({ token: z.string() }));
const Survey = signal("survey", z.object({ token: z.string() }));

/** Gives the name and the options of something that the second release renames. */
export const namingAt = (release) => (first, second) =>
  release === 0 ? [first, {}] : [second, { formerly: first }];

export function accountRulesAt(release) {
  const named = namingAt(release);
  const [typeName, renaming] = named("account", "ledger");
  const Account = fact(
    typeName,
    z.object({
      token: z.string(),
      opened: z.number(),
      surveys: z.int(),
      ...(release === 1 && { note: z.string().default("") }),
    }),
    { key: "token", ...renaming },
  );
  const [voucherName, voucherRenaming] = named("voucher", "coupon");
  const Voucher = fact(voucherName, z.object({ token: z.string(), opened: z.number() }), {
    expires: ({ opened }) => opened + VOUCHER_LIFE,
    ...voucherRenaming,
  });

  return [
    rule("enrol")
      .on("data", Enrol)
      .do(({ data: { token } }, self) => {
        const note = release === 1 ? { note: `about ${token}` } : {};
        self.insert(Account, { token, opened: self.now, surveys: 0, ...note });
        self.insert(Voucher, { token, opened: self.now });
        self.emit("enrolled", { token, opened: self.now, ...note });
      }),
    // It writes to every account, which is when code could drop a field that it does not know.
    rule("survey")
      .on("data", Survey)
      .do(({ data: { token } }, self) => {
        const accounts = self.all(Account);
        const vouchers = self.all(Voucher).map(({ token }) => token);
        self.emit("surveyed", { token, release, accounts, vouchers, now: self.now });
        for (const account of accounts) self.update(account, { surveys: account.surveys + 1 });
      }),
    // A condition names the type, so that a deploy knows it before any action has used it.
    rule("look at a voucher")
      .match("voucher", Voucher)
      .do(() => {}),
    rule(...named("greet", "welcome"))
      .match("account", Account)
      .do(({ account: { token } }, self) => self.emit("greeted", { token })),
    // The account stays, so only the runtime's memory of the firing keeps it from being billed again.
    rule(...named("bill", "invoice"))
      .match("account", Account)
      .after(BILLING_DELAYS[release], ({ account }) => account.opened)
      .do(({ account: { token } }, self) => self.emit("billed", { token })),
  ];
}
