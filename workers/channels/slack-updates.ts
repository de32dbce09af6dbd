import { z } from "zod";
import { parseJson } from "../../shared/base/json.ts";
import type { Parsed } from "../../shared/define/channel.ts";
import type { Contact } from "../../shared/define/message.ts";
import { type GroupOptions, IGNORED, isHeardInGroup, kindOf } from "./adapter.ts";

const Posted = z
  .object({
    user: z.string(),
    bot_id: z.string().nullable(),
    subtype: z.string(),
    text: z.string(),
    thread_ts: z.string(),
    parent_user_id: z.string(),
    edited: z.object({ ts: z.string() }),
    files: z.array(z.object({ id: z.string(), name: z.string().nullish(), mimetype: z.string().optional() })),
  })
  .partial()
  .extend({ ts: z.string() });

const EventCallback = z.object({
  authorizations: z.array(z.object({ user_id: z.string() })).optional(),
  event: Posted.extend({
    type: z.enum(["message", "app_mention"]),
    channel: z.string(),
    channel_type: z.string().optional(),
    message: Posted.optional(),
    previous_message: z.object({ text: z.string().optional() }).optional(),
  }),
});

const Challenge = z.object({ type: z.literal("url_verification"), challenge: z.string() });

const Press = z.object({
  type: z.literal("block_actions"),
  trigger_id: z.string(),
  user: z.object({ id: z.string() }),
  channel: z.object({ id: z.string() }),
  message: z.object({ ts: z.string(), thread_ts: z.string().optional() }),
  actions: z.tuple([z.object({ action_id: z.string().default(""), value: z.string() })], z.unknown()),
});

const Command = z.object({
  command: z.string(),
  text: z.string().default(""),
  trigger_id: z.string(),
  user_id: z.string(),
  channel_id: z.string(),
});

const WRITTEN: unknown[] = [undefined, "file_share", "thread_broadcast", "me_message"];

/** A message that has replies names itself as its thread, but is still where it was first posted. */
const threadOf = ({ ts, thread_ts }: { ts: string; thread_ts?: string | undefined }): string | undefined =>
  thread_ts === ts ? undefined : thread_ts;

function contactOf(
  recipient: string,
  channel: string,
  root: string | undefined,
  direct = channel.startsWith("D"),
): Omit<Contact, "channel"> {
  if (root !== undefined) return { recipient, thread: `${channel}/${root}` };
  return direct ? { recipient } : { recipient, thread: channel };
}

/** Text as the person typed it, without Slack's brackets and escapes. */
const typed = (text: string): string =>
  text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) => {
      if (/^[@#!]/.test(target))
        return (target[0] === "#" ? "#" : "@") + (label?.replace(/^@/, "") || target.slice(1));
      return !label || target.endsWith(label) ? (label ?? target) : `${label} (${target})`;
    })
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");

function readEvent(
  { event, authorizations }: z.infer<typeof EventCallback>,
  options: GroupOptions,
  now: number,
): Parsed {
  const { channel } = event;
  const changed = event.subtype === "message_changed";
  const posted = changed ? event.message : event;
  const bot = authorizations?.[0]?.user_id;
  if (!posted?.user || posted.bot_id || posted.user === bot || !WRITTEN.includes(posted.subtype))
    return IGNORED;
  const { ts, user, text = "", files = [] } = posted;
  // Slack also reports a change when it unfurls a link, so an edit that leaves the text as it was is ignored.
  if (changed ? event.previous_message?.text === text : text === "" && files.length === 0) return IGNORED;
  const direct = event.channel_type ? event.channel_type === "im" : channel.startsWith("D");
  const rest = text.replace(/<@(\w+)(?:\|[^<>]*)?>/g, (mention, id) => (id === bot ? "" : mention));
  const addressed =
    event.type === "app_mention" || rest !== text || (bot !== undefined && posted.parent_user_id === bot);
  if (!direct && !isHeardInGroup(options, addressed)) return IGNORED;
  const root = posted.thread_ts ?? ts;
  const edit = changed ? (posted.edited?.ts ?? event.ts) : posted.edited?.ts;
  const update = {
    kind: edit ? "edit" : "message",
    // Slack sends one mention as two events with different ids, so the id is made from the message itself.
    id: [channel, ts, edit].filter(Boolean).join(":"),
    from: contactOf(user, channel, direct ? threadOf(posted) : root, direct),
    text: typed(rest.trim() || text),
    attachments: files.map(({ id, name, mimetype }) => ({
      kind: kindOf(mimetype),
      id,
      name: name ?? undefined,
      mediaType: mimetype,
    })),
    source: { id: ts, at: Math.floor(Number(ts) * 1000) || now, handle: `${channel}/${root}` },
  } as const;
  return { updates: [update] };
}

function readForm(form: URLSearchParams, now: number): Parsed {
  const payload = form.get("payload");
  const press = payload === null ? undefined : Press.safeParse(parseJson(payload)).data;
  if (press) {
    const { trigger_id: id, user, channel, message, actions } = press;
    const source = { id: message.ts, at: now, handle: `${channel.id}/${message.thread_ts ?? message.ts}` };
    const from = contactOf(user.id, channel.id, threadOf(message));
    return {
      updates: [{ kind: "message", id, from, text: actions[0].value, button: actions[0].action_id, source }],
    };
  }
  const command = Command.safeParse(Object.fromEntries(form)).data;
  if (!command) return IGNORED;
  const { trigger_id: id, user_id, channel_id } = command;
  const text = typed(command.text).trim() || command.command;
  return {
    updates: [
      { kind: "message", id, from: contactOf(user_id, channel_id, undefined), text, source: { id, at: now } },
    ],
  };
}

/** Reads a request from Slack. Events come as JSON, and button presses and commands as forms. */
export function readSlack(body: string, options: GroupOptions, now: number): Parsed {
  if (/^\w+=/.test(body)) return readForm(new URLSearchParams(body), now);
  const json = parseJson(body);
  const challenge = Challenge.safeParse(json).data?.challenge;
  if (challenge !== undefined) return { updates: [], answer: Response.json({ challenge }) };
  const callback = EventCallback.safeParse(json).data;
  return callback ? readEvent(callback, options, now) : IGNORED;
}
