import type { Address } from "../base/address.ts";
import type { Env } from "../base/env.ts";
import type { Fact, FactType, Immutable } from "./fact.ts";
import type { Query } from "./rule.ts";

type Fields<Data> = { readonly [K in keyof Data]?: Immutable<Data[K]> };

/** What an agent knows, read-only. */
export interface View {
  readonly address: Address;
  readonly env: Env;
  /** Fixed for a cycle. In a late one, it is the instant that fell due. */
  readonly now: number;
  /**
   * The facts of a type, oldest first. With `equal`, it gives only those that have these field values.
   *
   * @example
   * const soldOut = self.all(Item, { stock: 0 });
   */
  all<Data>(type: FactType<Data, unknown>, equal?: Fields<NoInfer<Data>>): Fact<Data>[];
  /** The oldest fact that `all` would give. */
  find<Data>(type: FactType<Data, unknown>, equal?: Fields<NoInfer<Data>>): Fact<Data> | undefined;
  /** Runs a query, and gives its rows. */
  query<Row, Args>(
    query: Query<Row, Args>,
    ...args: [Args] extends [undefined] ? [] : [NoInfer<Args>]
  ): Row[];
}
