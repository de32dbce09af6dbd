// A saved world is an SQL dump in several parts. Each starts with a comment that holds the part's other fields as JSON.

export interface SavedD1 {
  /** The files that have been applied. */
  migrations: string[];
  sql: string;
}

export interface SavedObject {
  name: string;
  alarm: number | undefined;
  sql: string;
}

export interface Saved {
  now: number;
  /** How many ids and versions have been used, so that none comes twice. */
  ids: number;
  deploys: number;
  d1: SavedD1;
  objects: SavedObject[];
}

const partOf = (kind: string, { sql, ...facts }: { sql: string }): string =>
  `-- ${kind} ${JSON.stringify(facts)}\n${sql}`;

export const writeSaved = ({ d1, objects, ...world }: Saved): string =>
  [
    partOf("world", { ...world, sql: "" }),
    partOf("d1", d1),
    ...objects.map((object) => partOf("object", object)),
  ].join("\n");

export function readSaved(text: string): Saved {
  const [, ...parts] = `\n${String(text).trimStart()}`.split(/\n-- (?:world|d1|object) (?=\{)/);
  const [world, d1, ...objects] = parts.map((part) => {
    const [facts = "", ...lines] = part.split(/\r?\n/);
    return { ...JSON.parse(facts), sql: lines.join("\n") };
  });
  if (!d1) throw new Error("This is no saved world. Give the text that world.save() gave.");
  return { ...world, d1, objects };
}
