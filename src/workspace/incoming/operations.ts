import { z } from "zod";
import { HttpUrl, Text } from "#kernel";
import { operation } from "#runtime";
import {
  Filing,
  ItemRef,
  requireItem,
  Sharing,
  TextOffset,
  TextPage,
  textPageOf,
  visibleItems,
} from "#workspace/items";
import { inboundMessage, SOURCES } from "./kind.ts";
import { InboundMessage, MessageFilter, MessagePage, pageOfMessages, presentMessages } from "./listing.ts";
import { isUnreadBy } from "./read-marks.ts";
import { MAX_LINE_CHARS, MAX_TEXT_CHARS, receiveMessage } from "./receiving.ts";

const MAX_METADATA_CHARS = 4000;
const common = { who: "member", toolset: "workspace" } as const;
const Line = (what: string) =>
  z.string().trim().max(MAX_LINE_CHARS).optional().describe(`${what}, up to ${MAX_LINE_CHARS} characters`);

type Shown = Awaited<ReturnType<typeof presentMessages>>[number];

export const saveMessage = operation({
  ...common,
  name: "save_message",
  summary:
    "Keep a message from another system, such as an email or a text, in the workspace's Incoming list. It sends nothing: to write to a member, use send_message.",
  http: "POST /inbound-messages",
  effect: "write",
  creates: true,
  argumentAliases: { body_text: "text", content: "text", from_name: "from" },
  input: z.object({
    text: Text.max(MAX_TEXT_CHARS).describe(`Up to ${MAX_TEXT_CHARS} characters`),
    source: z.enum(SOURCES).default("other").describe("Default: other. manual is only for your own words"),
    from: Line("Its sender"),
    to: Line("Its recipient"),
    subject: Line("Its subject"),
    url: HttpUrl.optional().describe("A link to the original, up to 2000 characters"),
    external_id: Line("Its id at the source, which stops it being saved twice"),
    received_at: z.iso.datetime({ offset: true }).optional().describe("ISO time with its zone. Default: now"),
    metadata: z
      .record(z.string(), z.unknown())
      .refine(
        (metadata) => JSON.stringify(metadata).length <= MAX_METADATA_CHARS,
        `must be at most ${MAX_METADATA_CHARS} characters`,
      )
      .optional()
      .describe(`JSON of up to ${MAX_METADATA_CHARS} characters`),
    visibility: Sharing,
    ...Filing,
  }),
  output: InboundMessage.extend({ duplicate: z.boolean().describe("It was saved before, and is unchanged") }),
  async run(change, { received_at, external_id, ...arrival }) {
    const { item, duplicate } = await receiveMessage(change, {
      ...arrival,
      external_id: external_id || undefined,
      received_at: received_at ? Date.parse(received_at) : undefined,
    });
    return { ...((await presentMessages(change, [item]))[0] as Shown), duplicate };
  },
});

export const listMessages = operation({
  ...common,
  name: "list_messages",
  summary:
    "List incoming messages from email, Slack and other systems, latest first, each with the start of its text. get_item reads a whole one. For mail from other members, use read_inbox.",
  http: "GET /inbound-messages",
  effect: "read",
  input: MessageFilter,
  output: MessagePage,
  run: pageOfMessages,
});

export const getMessage = operation({
  ...common,
  name: "get_inbound_message",
  summary: "Read one incoming message, with its text and metadata. That does not mark it read.",
  http: "GET /inbound-messages/:id",
  effect: "read",
  unlisted: true,
  input: z.object({ id: ItemRef, offset: TextOffset }),
  output: InboundMessage.extend({ ...TextPage, metadata: z.string().optional().describe("JSON") }),
  async run(session, { id, offset }) {
    const item = await requireItem(session, inboundMessage, id);
    const { metadata, ...shown } = (await presentMessages(session, [item]))[0] as Shown;
    return { ...shown, ...textPageOf(session, item.body, offset), metadata: metadata && JSON.stringify(metadata) };
  },
});

export const countUnread = operation({
  ...common,
  name: "count_inbound_messages",
  summary: "Count the incoming messages that you have not marked read, by source.",
  http: "GET /inbound-unread",
  effect: "read",
  unlisted: true,
  input: z.object({}),
  output: z.object({ sources: z.array(z.object({ source: z.string(), unread: z.int() })) }),
  async run(view) {
    const rows = await visibleItems(view, [inboundMessage])
      .where(isUnreadBy(view))
      .select((row) => ["facet", row.fn.countAll().as("unread")])
      .groupBy("facet")
      .orderBy("facet")
      .execute();
    return { sources: rows.map(({ facet, unread }) => ({ source: String(facet), unread: Number(unread) })) };
  },
});
