import { z } from "zod";
import { isoTime, JsonObject } from "#kernel";
import { defineKind } from "#workspace/items";

export const SOURCES = ["email", "slack", "whatsapp", "sms", "webhook", "manual", "other"] as const;
export type Source = (typeof SOURCES)[number];

export const Attachment = z.object({
  name: z.string(),
  size: z.int(),
  file_id: z.string().optional().describe("For get_file"),
  left_out: z.string().optional().describe("Why it was not kept"),
});
export type Attachment = z.output<typeof Attachment>;

export const InboundData = z.object({
  source: z.enum(SOURCES),
  from: z.string(),
  to: z.string(),
  subject: z.string(),
  /** The start of the body, which a list does not load. */
  preview: z.string(),
  url: z.string().optional(),
  external_id: z.string().optional(),
  received_at: z.number(),
  attachments: z.array(Attachment),
  metadata: JsonObject.optional(),
});
export type InboundData = z.output<typeof InboundData>;

/** A message from another system, which is not mail between members. Its text is its body, and is never edited. */
export const inboundMessage = defineKind({
  name: "inbound_message",
  noun: "incoming message",
  alias: "message",
  idPrefix: "inb",
  data: InboundData,
  indexed: ({ source, received_at }) => ({ facet: source, position: received_at }),
  render({ data, body }) {
    const files = data.attachments.map(({ name, file_id }) => `Attached: ${name} (${file_id ?? "not kept"})`);
    const origin = `${data.source}${data.from && ` from ${data.from}`}, ${isoTime(data.received_at)}`;
    return [origin, data.url, ...files, body].filter(Boolean).join("\n");
  },
});
