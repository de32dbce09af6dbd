type Join = <T>(work: (ahead: Promise<unknown>) => Promise<T>) => Promise<T>;

/** Makes a line for async work. Each piece of work gets a promise that resolves when the one before it has ended. */
export function waitingLine(): Join {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = work(last);
    last = result.catch(() => {});
    return result;
  };
}
