type Join<Owner> = <T>(owner: Owner, work: (ahead: Promise<unknown>) => Promise<T>) => Promise<T>;

/** One line for each owner. Work is given a promise that resolves when the work before it has ended, in any way. */
export function waitingLine<Owner extends object>(): Join<Owner> {
  const last = new WeakMap<Owner, Promise<unknown>>();
  return (owner, work) => {
    const result = work(last.get(owner) ?? Promise.resolve());
    last.set(
      owner,
      result.catch(() => {}),
    );
    return result;
  };
}
