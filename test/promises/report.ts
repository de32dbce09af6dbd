// The API that the manual shows, as sorted lines. Each line is one promise. All else may change freely.
import { existsSync, globSync, readFileSync } from "node:fs";
import { agent, createApp } from "systole";
import { program } from "../../cli/program.ts";
import { operationsOf } from "../fuzz/requests.ts";
import { exportLines } from "./exports.ts";
import { VERSION } from "./releases.ts";

export const REPORT = "test/promises/api.txt";

function commandLines(command, path = command.name()) {
  const choicesOf = (name, { argChoices = [] }) => [
    name,
    ...argChoices.map((choice) => `${name} | ${choice}`),
  ];
  return [
    `command ${path}`,
    ...command.registeredArguments.flatMap((argument, position) =>
      choicesOf(
        `command ${path} argument ${position + 1}: ${argument.name()}${argument.variadic ? "..." : ""}${argument.required ? "" : "?"}`,
        argument,
      ),
    ),
    ...command.options.flatMap((option) => choicesOf(`command ${path} ${option.flags}`, option)),
    ...command.commands.flatMap((below) => commandLines(below, `${path} ${below.name()}`)),
  ];
}

/** A line for each field, and for each of its types or values. */
function schemaLines(name, schema) {
  if (schema.$ref) return [`${name}: ${schema.$ref.split("/").at(-1)}`];
  const options = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (options) return options.flatMap((option) => schemaLines(name, option));
  const values = schema.enum ?? ("const" in schema ? [schema.const] : undefined);
  return [
    ...(values?.map((value) => JSON.stringify(value)) ?? [schema.type ?? "any"].flat()).map(
      (type) => `${name}: ${type}`,
    ),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, field]) =>
      schemaLines(`${name}.${key}${schema.required?.includes(key) ? "" : "?"}`, field),
    ),
    ...(schema.items ? schemaLines(`${name}[]`, schema.items) : []),
    ...(schema.additionalProperties?.type ? schemaLines(`${name}.*`, schema.additionalProperties) : []),
  ];
}

async function routeLines() {
  const document = await (await createApp({ agents: [agent("any", {})] }).request("/openapi.json")).json();
  const contentLines = (name, content = {}) =>
    Object.entries(content).flatMap(([type, { schema = {} }]) =>
      schemaLines(type === "application/json" ? name : `${name} ${type}`, schema),
    );
  const routes = operationsOf(document).flatMap(({ method, path, parameters = [], requestBody, responses }) =>
    [
      "exists",
      ...parameters
        .filter((parameter) => parameter.in !== "path")
        .flatMap(({ name, required, schema, in: place }) =>
          schemaLines(`${place} ${name}${required ? "" : "?"}`, schema),
        ),
      ...contentLines(requestBody?.required ? "body" : "body?", requestBody?.content),
      ...Object.entries(responses).flatMap(([status, { content }]) =>
        status === "default" ? [] : contentLines(status, content),
      ),
    ].map((line) => `route ${path} ${method} ${line}`),
  );
  const shared = Object.entries(document.components.schemas).filter(([name]) => !name.startsWith("Signal."));
  return [...routes, ...shared.flatMap(([name, schema]) => schemaLines(`schema ${name}`, schema))];
}

/** The name that a line is about: its last member, field or flag, else its route, command or export. */
export function nameIn(line) {
  const [subject] = line.split(/: | = | \| /);
  if (/^route \S+ \w+ exists$/.test(subject)) return subject.split(" ")[1].split("/").at(-1);
  return subject
    .replace(/<.*| extends .*/, "")
    .match(/[\w-]+/g)
    .at(-1);
}

/** The words in a text's code spans and blocks. */
export const wordsInCode = (markdown) =>
  new Set(
    (markdown.match(/```[\s\S]*?```|`[^`\n]+`/g) ?? []).flatMap((code) => code.match(/[\w-]+|\w+/g) ?? []),
  );

/** The names that users are shown: in the manual's code, in the examples, and in the source files that it links to. */
function namesInManual() {
  const pages = globSync(["README.md", "docs/*.md", "docs/channels/*.md"]).map((page) =>
    readFileSync(page, "utf8"),
  );
  const linked = pages.flatMap((page) => page.match(/shared\/define\/[\w-]+\.ts/g) ?? []);
  const sources = [...linked, ...globSync(["examples/*.ts", "cli/template/**/*.ts"])];
  const inSources = sources.flatMap((file) => readFileSync(file, "utf8").match(/\w+/g));
  return new Set([...pages.flatMap((page) => [...wordsInCode(page)]), ...inSources]);
}

/** Of these lines, those whose name the changelog's section for this version does not give. */
export function unexplained(lines, changelog = readFileSync("CHANGELOG.md", "utf8"), version = VERSION) {
  const section = changelog.split(/^## /m).find((part) => part.startsWith(`${version}\n`)) ?? "";
  const named = wordsInCode(section);
  return lines.filter((line) => !named.has(nameIn(line)));
}

/** The report as it would be now, and how it differs from the one that is checked in. */
export async function compareReport() {
  const promised = new Set(
    existsSync(REPORT) ? readFileSync(REPORT, "utf8").split(/\r?\n/).filter(Boolean) : [],
  );
  const shown = namesInManual();
  // The OpenAPI document and --help are part of the manual. A promise also outlasts the page that made it.
  const exported = exportLines().filter((line) => shown.has(nameIn(line)) || promised.has(line));
  const present = new Set([...exported, ...commandLines(program), ...(await routeLines())].sort());
  return {
    text: `${[...present].join("\n")}\n`,
    gone: [...promised.difference(present)],
    added: [...present.difference(promised)],
  };
}
