import type { Page } from "../shared/base/collections.ts";

export interface Paging<Cursor = string> {
  after?: Cursor | undefined;
  limit?: number | undefined;
}

/** Goes through every page of a list, as in `everyItem((page) => agent.events(page))`. */
export async function* everyItem<Item, Cursor>(
  list: (page: { after?: never }) => Promise<Page<Item, Cursor>>,
): AsyncGenerator<Item> {
  let after: Cursor | null | undefined;
  do {
    const page = await list({ after: after as never });
    yield* page.items;
    after = page.next;
  } while (after !== null);
}
