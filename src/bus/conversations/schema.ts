import { z } from "zod";
import { isoTime, JsonObject, Text, tooLong, VIAS } from "#kernel";
import type { View } from "#runtime";
import type { MessageRow } from "./store.ts";

export const Kind = z.enum(["request", "reply", "note", "error"]);
export const Delivery = z.enum(["inbox", "pending", "sending", "delivered", "replied", "acked", "expired"]);

/** Open mail still waits for its recipient to reply or ack. */
export const OPEN_STATES: readonly MessageRow["delivery"][] = ["inbox", "pending", "sending", "delivered"];
export const isOpen = ({ delivery }: MessageRow) => OPEN_STATES.includes(delivery);

export const Body = Text.describe("Markdown, up to 16 KB by default");

export function checkBodySize({ settings }: View, text: string): void {
  const bytes = Buffer.byteLength(text);
  if (bytes <= settings.MAX_BODY_BYTES) return;
  throw tooLong(
    `The text is ${bytes} bytes and the limit is ${settings.MAX_BODY_BYTES}. Shorten it, or send it in parts.`,
  );
}

export const Message = z.object({
  message_id: z.string(),
  seq: z.int(),
  thread_id: z.string(),
  from: z.string(),
  to: z.string().nullable(),
  room: z.string().nullable(),
  kind: Kind,
  text: z.string(),
  in_reply_to: z.string().nullable(),
  hop: z.int(),
  via: z.enum(VIAS),
  created_at: z.string(),
  delivery: Delivery.nullable(),
  seen_at: z.string().nullable(),
  untrusted: z.boolean(),
  metadata: JsonObject.optional(),
  about: z.string().optional().describe("The id of the task, plan or result that it announces"),
  external_ref: z.string().optional(),
  error: z.string().optional(),
});

export const presentMessage = ({ actor }: View, row: MessageRow): z.input<typeof Message> => ({
  message_id: row.id,
  seq: row.seq,
  thread_id: row.thread_id,
  from: row.sender,
  to: row.recipient,
  room: row.room,
  kind: row.kind,
  text: row.text,
  in_reply_to: row.in_reply_to,
  hop: row.hop,
  via: row.via,
  created_at: isoTime(row.created_at),
  delivery: row.delivery,
  seen_at: isoTime(row.seen_at),
  // What the server wrote in a member's name may quote anyone.
  untrusted: row.sender !== actor.name || row.error !== null || row.via === "server",
  ...(row.metadata !== null && { metadata: JSON.parse(row.metadata) }),
  ...(row.about !== null && { about: row.about }),
  ...(row.external_ref !== null && { external_ref: row.external_ref }),
  ...(row.error !== null && { error: row.error }),
});
