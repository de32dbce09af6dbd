import { join } from "node:path";
import { parseEnv } from "node:util";
import { type ClientOptions, SystoleError } from "../client/index.ts";
import { dataFolder, projectRoot, textIn } from "./project.ts";

/** The options of every command that talks to a server. */
export interface TargetOptions {
  url?: string;
  data?: string;
  space?: string;
  json?: boolean;
}

const fromEnvironment = (name: string): string | undefined => process.env[name]?.trim() || undefined;

function httpAddress(text: string): string {
  const url = URL.parse(text.trim());
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password)
    return url.origin + url.pathname.replace(/(\/v1)?\/*$/, "");
  throw new SystoleError(
    "invalid",
    "--url or SYSTOLE_URL must be an HTTP address, as in https://agents.example.com",
  );
}

/**
 * Picks the server that the options name, or else the project's `systole dev`. The project's token is sent only to the
 * latter.
 */
export function targetOf({ url: given, data, space }: TargetOptions): ClientOptions {
  const folder = dataFolder(data);
  const local = textIn(join(folder, "url"));
  const url = given?.trim() ? httpAddress(given) : local;
  if (!url) {
    const advice = "Start one with npm start, or name one with --url, or its folder with --data.";
    throw new SystoleError("unavailable", `No server is running here. ${advice}`);
  }
  const localToken = (): string | undefined =>
    parseEnv(textIn(join(projectRoot(), ".dev.vars")) ?? "").SYSTOLE_TOKEN?.trim() ||
    textIn(join(folder, "token"));
  const isLocal = url.replace("//localhost:", "//127.0.0.1:") === local;
  const token = fromEnvironment("SYSTOLE_TOKEN") ?? (isLocal ? localToken() : undefined);
  if (!token)
    throw new SystoleError("unauthorized", `Put the token of ${url} in the variable SYSTOLE_TOKEN.`);
  return { url, token, space };
}
