/** A longer row is read again, so that an idle object holds little. */
const MAX_LENGTH = 16_384;

/** The row that was last read or written, as stored. A turn asks for its own rows many times. */
export class LastRow<Row> {
  #key: string | undefined;
  #row: Row | undefined;
  readonly #lengthOf: (row: Row) => number;

  constructor(lengthOf: (row: Row) => number) {
    this.#lengthOf = lengthOf;
  }

  get(key: string, read: () => Row | undefined): Row | undefined {
    if (key === this.#key) return this.#row;
    const row = read();
    if (row) this.set(key, row);
    return row;
  }

  set(key: string, row: Row): void {
    if (this.#lengthOf(row) > MAX_LENGTH) this.forget();
    else [this.#key, this.#row] = [key, row];
  }

  forget(): void {
    this.#key = this.#row = undefined;
  }
}
