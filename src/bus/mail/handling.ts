import { z } from "zod";
import {
  closeMessage,
  isOpen,
  type MessageRow,
  messageEvent,
  replyDeadline,
  sendNotice,
  updateMessage,
  watchDeadline,
} from "#bus/conversations";
import { conflict, Id, invalid, MAX_PAGE_ROWS, Text } from "#kernel";
import { type Change, operation } from "#runtime";
import { recipientOf, requireReceived } from "./store.ts";

export const ackMessage = operation({
  name: "ack_message",
  summary:
    "Close direct messages that you have handled and that need no reply. Reading alone leaves a message open. The sender of an acked request is told.",
  http: "POST /ack",
  who: "member",
  effect: "write",
  argumentAliases: { message_id: "id", message_ids: "ids" },
  input: z.object({
    id: Id.optional().describe("One message_id"),
    ids: z.array(Id).max(MAX_PAGE_ROWS).optional().describe(`Or up to ${MAX_PAGE_ROWS}`),
  }),
  output: z.object({ acked: z.array(z.string()), already_closed: z.array(z.string()) }),
  async run(change, { id, ids = [] }) {
    const wanted = new Set(id === undefined ? ids : [id, ...ids]);
    if (wanted.size === 0) throw invalid("Give id, or ids, with the message_id of each message to close.");
    const outcome = { acked: [] as string[], already_closed: [] as string[] };
    for (const messageId of wanted) {
      const { message } = await requireReceived(change, messageId);
      outcome[isOpen(message) ? "acked" : "already_closed"].push(message.id);
      await acknowledge(change, message);
    }
    return outcome;
  },
});

export async function acknowledge(change: Change, message: MessageRow) {
  if (!isOpen(message)) return void (await updateMessage(change.db, message, { is_new: 0 }));
  await closeMessage(change, message, "acked");
  if (message.kind !== "request" || message.sender === message.recipient) return;
  const text = `${message.recipient} acknowledged your request ${message.id} without replying.`;
  await sendNotice(change, message, { kind: "note", text, wakes: false });
}

/** Adds a line to a request, and gives its recipient the whole timeout again. */
export async function addProgress(change: Change, request: MessageRow, text: string): Promise<void> {
  const seq = change.emit("message.progressed", messageEvent(request));
  await change.db.insertInto("message_progress").values({ seq, message_id: request.id, text }).execute();
  if (!isOpen(request)) return;
  const deadline_at = replyDeadline(change);
  await updateMessage(change.db, request, { deadline_at });
  watchDeadline(change, deadline_at);
}

export const reportProgress = operation({
  name: "report_progress",
  summary:
    "Record a line of progress on a request that you are still working on. It restarts the request's expiry clock and wakes nobody.",
  http: "POST /messages/:message_id/progress",
  who: "member",
  effect: "write",
  input: z.object({ message_id: Id, text: Text.max(1000).describe("Up to 1000 characters") }),
  output: z.object({ message_id: z.string(), recorded: z.boolean() }),
  actAs: recipientOf,
  async run(change, { message_id, text }) {
    const { message } = await requireReceived(change, message_id);
    if (message.kind !== "request")
      throw invalid(`Only a request takes progress, and that message is a ${message.kind}.`);
    if (message.delivery === "replied" || message.delivery === "expired") {
      throw conflict(`That request is closed (${message.delivery}). To say more, use send_message.`);
    }
    await addProgress(change, message, text);
    return { message_id, recorded: true };
  },
});
