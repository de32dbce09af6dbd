import { SystoleError } from "../../shared/base/errors.ts";
import { checkTimestamp, hmac, toHex } from "../../shared/base/signatures.ts";
import { sameSecret } from "../../shared/base/text.ts";
import type { Channel, ChannelContext, OutgoingMessage, Source } from "../../shared/define/channel.ts";
import type { Contact } from "../../shared/define/message.ts";
import { type ChannelOptions, type GroupOptions, setUp, textIn } from "./adapter.ts";
import { SLACK } from "./markup/dialects.ts";
import { partsOf, withLinkedFiles } from "./parts.ts";
import {
  type Api,
  callApi,
  checkOwnUrl,
  fetchFile,
  PlatformError,
  reach,
  verdictOn,
} from "./platform-api.ts";
import { readSlack } from "./slack-updates.ts";

interface Answer {
  ok?: boolean;
  error?: string;
  ts?: string;
  channel?: { id?: string };
  upload_url?: string;
  file_id?: string;
  file?: { url_private?: string; mimetype?: string; is_external?: boolean };
}

/** Most of Slack's failures have the status 200, so the body's `ok` decides. */
const API: Api<Answer> = {
  platform: "Slack",
  refusalIn: ({ ok, error }) => (ok ? undefined : { code: error }),
};

const DOMAINS = ["slack.com", "slack-gov.com"];

const TRANSIENT_CODES: unknown[] = [
  "ratelimited",
  "rate_limited",
  "internal_error",
  "fatal_error",
  "service_unavailable",
  "request_timeout",
];

/** A thread is a channel's id, or "channel/timestamp". Slack takes a user's id for their direct messages. */
function placeOf({ recipient, thread = recipient }: Contact): { channel?: string; thread_ts?: string } {
  const [channel, thread_ts] = thread.split("/");
  return { channel, thread_ts };
}

function bodyOf({ text, markup, buttons, buttonIds = [] }: OutgoingMessage): object {
  const body = { text: markup ?? text, mrkdwn: markup !== undefined };
  if (!buttons) return body;
  const elements = buttons.map((label, position) => ({
    type: "button",
    action_id: buttonIds[position],
    text: { type: "plain_text", text: label },
    value: label,
  }));
  // Unless it is verbatim, Slack turns "@here" in a block into a mention.
  const shown =
    markup === undefined ? { type: "plain_text", text } : { type: "mrkdwn", text: markup, verbatim: true };
  return {
    ...body,
    blocks: [
      { type: "section", text: shown },
      { type: "actions", elements },
    ],
  };
}

/**
 * Connects an agent to a Slack app, at `/channels/slack`. It needs the settings `SLACK_BOT_TOKEN` and
 * `SLACK_SIGNING_SECRET`.
 *
 * @example
 * const app = createApp({ agents: [guide], channels: [slack({ agent: guide, groups: "mentions" })] });
 */
export function slack(options: ChannelOptions & GroupOptions): Channel {
  const { base, read, apiUrl } = setUp(
    {
      name: "slack",
      secrets: ["BOT_TOKEN", "SIGNING_SECRET"],
      apiUrl: "https://slack.com/api",
      options: ["groups"],
    },
    options,
  );
  const credentials = ({ env }: ChannelContext): Record<string, string> => ({
    authorization: `Bearer ${read(env, "BOT_TOKEN")}`,
  });
  const call = (method: string, body: object, context: ChannelContext): Promise<Answer> =>
    callApi(API, `${apiUrl(context.env)}/${method}`, { body, headers: credentials(context) }, context);
  const setStatus =
    (status: string) =>
    async (_to: Contact, { handle }: Source, context: ChannelContext) => {
      const [channel_id, thread_ts] = handle?.split("/") ?? [];
      if (thread_ts) await call("agents.sessions.setStatus", { channel_id, thread_ts, status }, context);
    };

  async function upload(to: Contact, file: File, context: ChannelContext): Promise<void> {
    const { channel, thread_ts } = placeOf(to);
    // Unlike a message, a file cannot be sent to a user's id.
    const channel_id = to.thread
      ? channel
      : (await call("conversations.open", { users: to.recipient }, context)).channel?.id;
    const request = new URLSearchParams({ filename: file.name, length: String(file.size) });
    const { upload_url, file_id: id } = await call("files.getUploadURLExternal", request, context);
    const url = checkOwnUrl(API.platform, upload_url, apiUrl(context.env), DOMAINS);
    const response = await reach(API.platform, url, { body: file }, context);
    await response.body?.cancel();
    if (!response.ok) throw new PlatformError(API.platform, response, {});
    await call(
      "files.completeUploadExternal",
      { files: [{ id, title: file.name }], channel_id, thread_ts },
      context,
    );
  }

  return {
    ...base,
    buttons: { count: 25, length: 75 },
    // A direct conversation can have threads too. It is told from a group by its id, which starts with "D".
    isGroup: (thread) => !thread.startsWith("D"),
    async verify({ headers, body }, { env, now }) {
      const timestamp = headers.get("x-slack-request-timestamp");
      checkTimestamp(timestamp, now);
      const expected = await hmac(read(env, "SIGNING_SECRET"), [`v0:${timestamp}:`, body]);
      return sameSecret(headers.get("x-slack-signature"), `v0=${toHex(expected)}`);
    },
    parse: (request, { now }) => readSlack(textIn(request), options, now),
    // Slack cannot attach a file by its URL, but it shows a preview of a link, so such files are sent as links.
    render: (message) =>
      partsOf(
        withLinkedFiles(message, ({ file }) => file !== undefined),
        SLACK,
        { text: 4000, withButtons: 3000 },
      ),
    async send(part, context) {
      const [file] = part.attachments ?? [];
      if (file) await upload(part.to, context.readFile(file), context);
      else
        context.noteId(
          (await call("chat.postMessage", { ...placeOf(part.to), ...bodyOf(part) }, context)).ts,
        );
    },
    classify(error) {
      if (!(error instanceof PlatformError)) return undefined;
      return String(error.code).startsWith("invalid_blocks")
        ? "plain"
        : verdictOn(error, TRANSIENT_CODES.includes(error.code));
    },
    typing: { every: 600_000, show: setStatus("processing"), hide: setStatus("active") },
    async download(id, context) {
      const { file } = await call("files.info", new URLSearchParams({ file: id }), context);
      // An external file is on someone else's server, which must not be sent the bot's token.
      if (!file?.url_private || file.is_external)
        throw new SystoleError("not_found", "Slack does not hold that file.");
      const url = checkOwnUrl(API.platform, file.url_private, apiUrl(context.env), DOMAINS);
      const response = await fetchFile(API.platform, url, credentials(context), context);
      // Slack answers a request that it does not allow with its sign-in page, and the status 200.
      const isPage = response.headers.get("content-type")?.startsWith("text/html");
      if (!isPage || file.mimetype === "text/html") return response;
      await response.body?.cancel();
      throw new SystoleError("refused", "Slack did not give the file. Give the app the scope files:read.");
    },
  };
}
