import { chunksOf } from "../../shared/base/collections.ts";
import { sameSecret } from "../../shared/base/text.ts";
import type { Channel, ChannelContext, OutgoingMessage, SendContext } from "../../shared/define/channel.ts";
import type { Contact } from "../../shared/define/message.ts";
import { type ChannelOptions, type GroupOptions, jsonIn, setUp } from "./adapter.ts";
import { TELEGRAM } from "./markup/dialects.ts";
import { partsOf } from "./parts.ts";
import { type Api, callApi, fetchFile, formOf, PlatformError, verdictOn } from "./platform-api.ts";
import { readTelegram } from "./telegram-updates.ts";

interface Answer {
  ok?: boolean;
  description?: string;
  parameters?: { retry_after?: number; migrate_to_chat_id?: number };
  result?: { message_id?: number; username?: string; file_path?: string };
}

const API: Api<Answer> = {
  platform: "Telegram",
  refusalIn: ({ ok, description, parameters }) =>
    ok
      ? undefined
      : { code: parameters?.migrate_to_chat_id, detail: description, retryAfter: parameters?.retry_after },
};

const FILES = {
  image: ["sendPhoto", "photo"],
  audio: ["sendAudio", "audio"],
  video: ["sendVideo", "video"],
  file: ["sendDocument", "document"],
} as const;

/** The types that Telegram takes as a photo, an audio or a video. Any other is uploaded as a document. */
const PLAYABLE = /^(image\/(jpeg|png|webp)|audio\/(mpeg|mp4)|video\/mp4)\b/;

/** What Telegram says of a picture that is too long, too wide or too large to be a photo. */
const UNFIT_PHOTO = /PHOTO_|IMAGE_PROCESS_FAILED|too big for a photo/;

/** A thread is a group's id, or "group/topic". */
function placeOf({ recipient, thread = recipient }: Contact): object {
  const [chat, topic] = thread.split("/");
  return {
    chat_id: /^-?\d+$/.test(chat ?? "") ? Number(chat) : chat,
    message_thread_id: topic && Number(topic),
  };
}

function keyboardOf(labels: readonly string[], ids: readonly string[] = []): object {
  const buttons = labels.map((text, position) => ({ text, callback_data: ids[position] }));
  return { inline_keyboard: chunksOf(buttons, labels.some((label) => label.length > 12) ? 1 : 3) };
}

function requestOf(
  { to, text, markup, buttons, buttonIds, attachments: [file] = [], answers }: OutgoingMessage,
  { readFile }: SendContext,
): [string, object] {
  const quotes = to.thread !== undefined && answers?.first;
  const place = {
    ...placeOf(to),
    reply_parameters: quotes
      ? { message_id: Number(answers.id), allow_sending_without_reply: true }
      : undefined,
  };
  if (file) {
    const upload = file.file === undefined ? undefined : readFile(file);
    const [method, field] = FILES[upload && !PLAYABLE.test(upload.type) ? "file" : file.kind];
    return [method, { ...place, [field]: upload ?? file.url }];
  }
  return [
    "sendMessage",
    {
      ...place,
      text: markup ?? text,
      parse_mode: markup && "HTML",
      reply_markup: buttons && keyboardOf(buttons, buttonIds),
    },
  ];
}

/**
 * Connects an agent to a Telegram bot, at `/channels/telegram`. It needs the settings `TELEGRAM_BOT_TOKEN` and
 * `TELEGRAM_WEBHOOK_SECRET`.
 *
 * @example
 * const app = createApp({ agents: [guide], channels: [telegram({ agent: guide })] });
 */
export function telegram(options: ChannelOptions & GroupOptions): Channel {
  const { base, read, apiUrl } = setUp(
    {
      name: "telegram",
      secrets: ["BOT_TOKEN", "WEBHOOK_SECRET"],
      apiUrl: "https://api.telegram.org",
      options: ["groups"],
    },
    options,
  );
  const call = (method: string, body: object, context: ChannelContext): Promise<Answer> =>
    callApi(API, `${apiUrl(context.env)}/bot${read(context.env, "BOT_TOKEN")}/${method}`, { body }, context);
  const usernames = new Map<number, string>();

  return {
    ...base,
    secretInUrls: "the bot's token",
    buttons: { count: 100, length: 128 },
    // A private chat can have topics too. Its id is a positive number, and a group's is negative or "@name".
    isGroup: (thread) => !/^\d/.test(thread),
    verify: ({ headers }, { env }) =>
      sameSecret(headers.get("x-telegram-bot-api-secret-token"), read(env, "WEBHOOK_SECRET")),
    parse(request, context) {
      const id = Number.parseInt(read(context.env, "BOT_TOKEN"), 10);
      async function username(): Promise<string> {
        const name = usernames.get(id) ?? (await call("getMe", {}, context)).result?.username ?? "";
        usernames.set(id, name);
        return name;
      }
      return readTelegram(jsonIn(request), { id, username }, options, context.now);
    },
    render: (message) => partsOf(message, TELEGRAM, { text: 4096 }),
    async send(part, context) {
      const [method, body] = requestOf(part, context);
      async function post(method: string, fields: object): Promise<void> {
        const isUpload = Object.values(fields).some((value) => value instanceof File);
        context.noteId((await call(method, isUpload ? formOf(fields) : fields, context)).result?.message_id);
      }
      try {
        await post(method, body);
      } catch (error) {
        if (!(error instanceof PlatformError)) throw error;
        const { photo, ...place } = body as { photo?: unknown };
        // The group has become a supergroup, and the error names its new id.
        if (error.code !== undefined) await post(method, { ...body, chat_id: error.code });
        else if (photo instanceof File && UNFIT_PHOTO.test(error.message))
          await post("sendDocument", { ...place, document: photo });
        else throw error;
      }
    },

    classify(error) {
      if (!(error instanceof PlatformError)) return undefined;
      return error.status === 400 && /entit|wrong http url|unsupported url/i.test(error.message)
        ? "plain"
        : verdictOn(error);
    },
    typing: {
      every: 4500,
      show: (to, _source, context) => call("sendChatAction", { ...placeOf(to), action: "typing" }, context),
    },
    async download(id, context) {
      const path = (await call("getFile", { file_id: id }, context)).result?.file_path;
      const url = `${apiUrl(context.env)}/file/bot${read(context.env, "BOT_TOKEN")}/${path}`;
      return fetchFile(API.platform, url, {}, context);
    },
  };
}
