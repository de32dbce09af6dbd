import { z } from "zod";
import type { Update } from "../../shared/define/channel.ts";
import { canonicalPhone, kindOf } from "./adapter.ts";

/** Each item is read by itself, so one of a new shape does not hide the others. */
const each = <T>(schema: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .array(z.unknown())
    .default([])
    .transform((items) => items.flatMap((item) => schema.safeParse(item).data ?? []));

const Media = z.object({
  id: z.string(),
  mime_type: z.string().optional(),
  caption: z.string().optional(),
  filename: z.string().optional(),
});
const Choice = z.object({ id: z.string().default(""), title: z.string() });

const Message = z
  .object({
    from: z.string(),
    from_user_id: z.string(),
    group_id: z.string(),
    text: z.object({ body: z.string() }),
    interactive: z.object({ button_reply: Choice, list_reply: Choice }).partial(),
    button: z.object({ text: z.string() }),
    location: z.object({ latitude: z.coerce.number(), longitude: z.coerce.number() }),
    edit: z.object({
      original_message_id: z.string(),
      message: z.object({ text: z.object({ body: z.string() }) }),
    }),
    image: Media,
    sticker: Media,
    audio: Media,
    video: Media,
    document: Media,
  })
  .partial()
  .extend({ id: z.string(), timestamp: z.coerce.number().int() });

const Status = z.object({
  id: z.string(),
  status: z.enum(["delivered", "read", "failed"]),
  biz_opaque_callback_data: z.string(),
  errors: each(z.object({ code: z.number(), title: z.string().optional() })),
});

const Change = z.object({
  field: z.literal("messages"),
  value: z.object({
    metadata: z.object({ phone_number_id: z.string(), display_phone_number: z.string().optional() }),
    messages: each(Message),
    statuses: each(Status),
  }),
});

const Notification = z.object({ entry: each(z.object({ changes: each(Change) })) });

function updatesOf(message: z.infer<typeof Message>, account: string | undefined): Update[] {
  const { id, interactive, location, edit } = message;
  const recipient = message.from ? canonicalPhone(message.from) : message.from_user_id;
  const file = message.image ?? message.sticker ?? message.audio ?? message.video ?? message.document;
  const choice = interactive?.button_reply ?? interactive?.list_reply;
  const text =
    (edit?.message ?? message).text?.body ??
    choice?.title ??
    message.button?.text ??
    (location && `geo:${location.latitude},${location.longitude}`) ??
    file?.caption;
  // Group messages are ignored, since one would be taken for a direct message and could answer a private question.
  if (!recipient || message.group_id || !(text || file)) return [];
  const attachments = file && [
    { kind: kindOf(file.mime_type), id: file.id, name: file.filename, mediaType: file.mime_type },
  ];
  const source = { id: edit?.original_message_id ?? id, at: message.timestamp * 1000 };
  return [
    {
      kind: edit ? "edit" : "message",
      id,
      from: { account, recipient },
      text: text ?? "",
      // The buttons of a template are the platform's own, and have no id of ours.
      button: choice?.id ?? (message.button && ""),
      attachments,
      source,
    },
  ];
}

function receiptOf({
  id,
  status,
  errors: [error],
  biz_opaque_callback_data: receipt,
}: z.infer<typeof Status>): Update {
  // Any status but "failed" counts as delivery, since a message that is read at once is never reported as delivered.
  if (status !== "failed") return { kind: "delivered", id: `${id}:delivered`, receipt };
  const detail = `WhatsApp could not deliver it (${[error?.code, error?.title].filter(Boolean).join(": ")}).`;
  return { kind: "failed", id: `${id}:failed`, receipt, detail };
}

export function readWhatsApp(json: unknown, usualAccount: string): Update[] {
  const changes = Notification.safeParse(json).data?.entry.flatMap((entry) => entry.changes) ?? [];
  return changes.flatMap(({ value: { metadata, messages, statuses } }) => {
    const account = metadata.phone_number_id === usualAccount ? undefined : metadata.phone_number_id;
    const own = metadata.display_phone_number && canonicalPhone(metadata.display_phone_number);
    const written = messages.filter(({ from }) => !from || canonicalPhone(from) !== own);
    return [
      ...written.sort((a, b) => a.timestamp - b.timestamp).flatMap((message) => updatesOf(message, account)),
      ...statuses.map(receiptOf),
    ];
  });
}
