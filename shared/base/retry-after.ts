/** The wait that a Retry-After header asks for, in milliseconds. It holds seconds or a date. */
export function retryAfterIn(header: string | null | undefined, now: number): number | undefined {
  if (!header) return undefined;
  const wait = Number.isNaN(Number(header)) ? Date.parse(header) - now : Number(header) * 1000;
  return wait >= 0 && wait < Infinity ? wait : undefined;
}
