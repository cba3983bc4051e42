import { findMessage, type MessageRow, requireMessage } from "#bus/conversations";
import { forbidden, invalid } from "#kernel";
import type { View } from "#runtime";
import { type Db, prepared } from "#storage";

declare module "#storage" {
  interface Tables {
    message_progress: { seq: number; message_id: string; text: string };
  }
}

const MAX_PROGRESS_LINES = 20;

const latestProgress = prepared((db, p: { id: string }) =>
  db
    .selectFrom("message_progress")
    .select("text")
    .where("message_id", "=", p.id)
    .orderBy("seq", "desc")
    .limit(MAX_PROGRESS_LINES),
);

/** The latest lines, oldest first. */
export async function progressOf(db: Db, { id, kind }: MessageRow): Promise<string[]> {
  return kind === "request" ? (await latestProgress(db, { id })).map((line) => line.text).reverse() : [];
}

/** A direct message that is addressed to the caller. */
export async function requireReceived(view: View, id: string) {
  const found = await requireMessage(view, id);
  const { room, recipient } = found.message;
  if (room !== null)
    throw invalid(`That is a post in the room ${room}, which needs no ack. Answer with send_room_message.`);
  if (recipient !== view.actor.name) {
    throw forbidden(
      `That message is addressed to ${recipient}. To add to its thread, use send_message with its thread_id.`,
    );
  }
  return found;
}

/** Lets a credential that allows several agents handle a message as the one that it was sent to. */
export const recipientOf = async ({ db }: View, { message_id }: { message_id: string }) =>
  (await findMessage(db, message_id))?.recipient ?? undefined;
