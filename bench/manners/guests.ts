export interface Guest {
  name: string;
  sex: "f" | "m";
  hobbies: number[];
}

export interface SocketState {
  seat: number;
  name: string;
}

const HOBBIES = [1, 2, 3];

/** Half of each sex, in a shuffled order, each with two or three of the three hobbies. */
export function guestList(size: number, seed = 1): Guest[] {
  let state = seed;
  const below = (bound: number): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  const sexes = Array.from({ length: size }, (_, position): Guest["sex"] => (position % 2 ? "f" : "m"));
  return Array.from({ length: size }, (_, position) => {
    const [sex] = sexes.splice(below(sexes.length), 1) as [Guest["sex"]];
    const lacking = below(2) === 0 ? undefined : HOBBIES[below(HOBBIES.length)];
    return { name: `guest${position + 1}`, sex, hobbies: HOBBIES.filter((hobby) => hobby !== lacking) };
  });
}

export const expectedFirings = (size: number): number => (size * (size - 1)) / 2 + 4 * size - 1;

/** What is wrong with a seating. A valid one gives an empty list. */
export function faultsOf(guests: readonly Guest[], seats: readonly SocketState[]): string[] {
  const faults = seats.length === guests.length ? [] : [`${seats.length} seats for ${guests.length} guests`];
  const standing = new Map(guests.map((guest) => [guest.name, guest]));
  let left: Guest | undefined;
  for (const [position, { seat, name }] of seats.toSorted((a, b) => a.seat - b.seat).entries()) {
    const guest = standing.get(name);
    standing.delete(name);
    if (seat !== position + 1) faults.push(`seat ${seat} stands in place ${position + 1}`);
    if (!guest) faults.push(`${name} is no guest, or has two seats`);
    else if (left?.sex === guest.sex) faults.push(`${left.name} and ${name} are of one sex`);
    else if (left && !left.hobbies.some((hobby) => guest.hobbies.includes(hobby)))
      faults.push(`${left.name} and ${name} share no hobby`);
    left = guest;
  }
  return faults;
}
