import { SystoleError } from "../../shared/base/errors.ts";
import { isPlainObject } from "../../shared/base/json.ts";
import type { ChannelContext, Verdict } from "../../shared/define/channel.ts";

/** The error for a request that reached a chat platform and was rejected. */
export class PlatformError extends Error {
  override readonly name: string = "PlatformError";
  readonly status: number;
  /** The platform's own code. */
  readonly code: unknown;
  readonly retryAfter: number | undefined;

  constructor(platform: string, response: Response, { code, detail, retryAfter }: Refusal) {
    const said = [code, typeof detail === "string" && detail.slice(0, 500)].filter(Boolean).join(": ");
    super(`${platform} answered ${response.status}${said && ` (${said})`}.`);
    const seconds = Number(retryAfter ?? response.headers.get("retry-after"));
    this.status = response.status;
    this.code = code;
    this.retryAfter = seconds > 0 ? Math.ceil(seconds * 1000) : undefined;
  }
}

export interface Refusal {
  code?: unknown;
  detail?: unknown;
  /** In seconds. */
  retryAfter?: unknown;
}

export interface Api<Answer> {
  readonly platform: string;
  /** Reads what a failed answer says. It may also find a failure behind a status of 200. */
  refusalIn(answer: Answer): Refusal | undefined;
}

export interface ApiRequest {
  method?: string;
  headers?: Record<string, string>;
  /** An object goes as JSON. */
  body?: object | URLSearchParams;
}

/** Sends a request to a chat platform. The URL may hold a token, so no error includes it. */
export async function reach(
  platform: string,
  url: string,
  { body, headers, method = body ? "POST" : "GET" }: ApiRequest,
  { fetch, signal }: ChannelContext,
): Promise<Response> {
  if (!URL.canParse(url) || !/^https?:/i.test(url))
    throw new SystoleError("not_configured", `The address of ${platform}'s API is no URL. Mend its setting.`);
  const isJson = body !== undefined && !(body instanceof URLSearchParams);
  try {
    return await fetch(url, {
      method,
      headers: { ...(isJson && { "content-type": "application/json; charset=utf-8" }), ...headers },
      body: isJson ? JSON.stringify(body) : body,
      // A redirect would take the token to another host.
      redirect: "manual",
      signal,
    });
  } catch {
    throw new SystoleError("unavailable", `${platform} could not be reached.`);
  }
}

export async function callApi<Answer>(
  api: Api<Answer>,
  url: string,
  request: ApiRequest,
  context: ChannelContext,
): Promise<Answer> {
  const response = await reach(api.platform, url, request, context);
  const json: unknown = await response.json().catch(() => undefined);
  const answer = (isPlainObject(json) ? json : {}) as Answer;
  const refusal = api.refusalIn(answer);
  if (refusal || !response.ok) throw new PlatformError(api.platform, response, refusal ?? {});
  return answer;
}

/** Fetches a file. One redirect is followed, as to a signed link, and without the credentials. */
export async function fetchFile(
  platform: string,
  url: string,
  headers: Record<string, string>,
  context: ChannelContext,
): Promise<Response> {
  let response = await reach(platform, url, { headers }, context);
  const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
  if (location) {
    await response.body?.cancel();
    response = await reach(platform, new URL(location, url).href, {}, context);
  }
  if (response.ok) return response;
  await response.body?.cancel();
  throw new PlatformError(platform, response, {});
}

/** Decides by the HTTP status whether to retry a failed send. With `transient`, it is retried whatever the status. */
export function verdictOn({ status, retryAfter }: PlatformError, transient = false): Verdict {
  if (!transient && status !== 408 && status !== 429 && status < 500) return "refused";
  return retryAfter === undefined ? "retry" : { retryAfter };
}
