import { z } from "zod";
import { readButtonId } from "../../shared/chat/state/shown.ts";
import type { Parsed } from "../../shared/define/channel.ts";
import type { Attachment, Contact } from "../../shared/define/message.ts";
import { type GroupOptions, IGNORED, isHeardInGroup, kindOf } from "./adapter.ts";

const User = z.object({ id: z.number(), is_bot: z.boolean().optional() });
const File = z.object({
  file_id: z.string(),
  mime_type: z.string().optional(),
  file_name: z.string().optional(),
});
const Key = z.object({ text: z.string(), callback_data: z.string().optional() });
const Entity = z.object({ type: z.string(), offset: z.int(), length: z.int(), user: User.optional() });

const Message = z
  .object({
    date: z.int(),
    from: User,
    is_topic_message: z.boolean(),
    message_thread_id: z.int(),
    text: z.string(),
    caption: z.string(),
    entities: z.array(Entity),
    caption_entities: z.array(Entity),
    reply_to_message: z.object({ from: User.optional() }),
    reply_markup: z.object({ inline_keyboard: z.array(z.array(Key)) }),
    location: z.object({ latitude: z.number(), longitude: z.number() }),
    photo: z.array(File),
    sticker: File,
    voice: File,
    audio: File,
    video: File,
    video_note: File,
    document: File,
  })
  .partial()
  .extend({ message_id: z.int(), chat: z.object({ id: z.number(), type: z.string().default("private") }) });
type Message = z.infer<typeof Message>;

const Update = z.object({
  update_id: z.int(),
  message: Message.optional(),
  edited_message: Message.optional(),
  callback_query: z
    .object({ id: z.string(), from: User, message: Message.optional(), data: z.string().optional() })
    .optional(),
});

export interface Bot {
  readonly id: number;
  username(): Promise<string>;
}

function contactOf(
  { chat, is_topic_message, message_thread_id }: Message,
  user: number,
): Omit<Contact, "channel"> {
  const recipient = String(user);
  if (is_topic_message) return { recipient, thread: `${chat.id}/${message_thread_id}` };
  return chat.id === user ? { recipient } : { recipient, thread: String(chat.id) };
}

function attachmentsOf({ photo, sticker, voice, audio, video, video_note, document }: Message): Attachment[] {
  const files = [
    ["image", photo?.at(-1) ?? sticker],
    ["audio", voice ?? audio],
    ["video", video ?? video_note],
    [kindOf(document?.mime_type), document],
  ] as const;
  return files.flatMap(([kind, file]) =>
    file ? [{ kind, id: file.file_id, name: file.file_name, mediaType: file.mime_type }] : [],
  );
}

/** The text without the bot's name, and whether the message is meant for the bot. */
async function inGroup(
  message: Message,
  text: string,
  bot: Bot,
): Promise<{ text: string; addressed: boolean }> {
  for (const { type, offset, length, user } of message.entities ?? message.caption_entities ?? []) {
    if (type !== "mention" && type !== "text_mention" && (type !== "bot_command" || offset > 0)) continue;
    const [command = "", name] = text.slice(offset, offset + length).split("@");
    const isOurs = user
      ? user.id === bot.id
      : name === undefined || name.toLowerCase() === (await bot.username()).toLowerCase();
    const rest = text.slice(0, offset) + (user ? "" : command) + text.slice(offset + length);
    if (isOurs) return { text: rest.trim() || text, addressed: true };
  }
  return { text, addressed: message.reply_to_message?.from?.id === bot.id };
}

export async function readTelegram(
  json: unknown,
  bot: Bot,
  options: GroupOptions,
  now: number,
): Promise<Parsed> {
  const update = Update.safeParse(json).data;
  if (!update) return IGNORED;
  const id = `${bot.id}:${update.update_id}`;
  const press = update.callback_query;
  if (press) {
    // Telegram runs the method in a webhook's answer. This one stops the button's spinner.
    const answer = Response.json({ method: "answerCallbackQuery", callback_query_id: press.id });
    const { message, data } = press;
    if (!message || !data) return { updates: [], answer };
    const keys = message.reply_markup?.inline_keyboard.flat();
    const label = keys?.find(({ callback_data }) => callback_data === data)?.text;
    // A message that the bot can no longer read comes without its buttons, so the label is unknown. Only buttons of the
    // older format have their label as their data.
    const text = label ?? (readButtonId(data).question ? "" : data);
    const source = { id: String(message.message_id), at: now };
    return {
      updates: [{ kind: "message", id, from: contactOf(message, press.from.id), text, button: data, source }],
      answer,
    };
  }
  const message = update.message ?? update.edited_message;
  if (!message?.from || message.from.is_bot) return IGNORED;
  const { location, chat, date } = message;
  const attachments = attachmentsOf(message);
  const written =
    message.text ?? message.caption ?? (location ? `geo:${location.latitude},${location.longitude}` : "");
  if (written === "" && attachments.length === 0) return IGNORED;
  const group = chat.type === "private" ? undefined : await inGroup(message, written, bot);
  if (group && !isHeardInGroup(options, group.addressed)) return IGNORED;
  const kind = update.message ? "message" : "edit";
  const source = { id: String(message.message_id), at: date === undefined ? now : date * 1000 };
  const from = contactOf(message, message.from.id);
  return { updates: [{ kind, id, from, text: group?.text ?? written, attachments, source }] };
}
