/** A binary heap. The item that `compare` puts first is on top. */
export class Heap<T> {
  readonly #items: T[] = [];
  readonly #compare: (a: T, b: T) => number;

  constructor(compare: (a: T, b: T) => number) {
    this.#compare = compare;
  }

  get top(): T | undefined {
    return this.#items[0];
  }

  push(item: T): void {
    const items = this.#items;
    let position = items.length;
    while (position > 0) {
      const parent = (position - 1) >> 1;
      if (this.#compare(item, items[parent] as T) >= 0) break;
      items[position] = items[parent] as T;
      position = parent;
    }
    items[position] = item;
  }

  pop(): void {
    const items = this.#items;
    const last = items.pop() as T;
    if (items.length === 0) return;
    let position = 0;
    for (let child = 1; child < items.length; child = position * 2 + 1) {
      if (child + 1 < items.length && this.#compare(items[child + 1] as T, items[child] as T) < 0) child++;
      if (this.#compare(last, items[child] as T) <= 0) break;
      items[position] = items[child] as T;
      position = child;
    }
    items[position] = last;
  }
}
