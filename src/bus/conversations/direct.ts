import { findMember, type MemberRow } from "#bus/members";
import { newId, type Via } from "#kernel";
import { ADMINS, type Change, hook, memberTopic } from "#runtime";
import { replyDeadline, watchDeadline } from "./deadlines.ts";
import { lowerUnanswered, raiseUnanswered } from "./mailbox.ts";
import {
  advanceConversation,
  type ConversationRow,
  findConversation,
  insertConversation,
  insertMessage,
  type MessageRow,
  updateMessage,
} from "./store.ts";
import { tallyClosing } from "./tallies.ts";

/** A reaction that changes the message's delivery also sets it on `message`, which the sender's result shows. */
export const directSent = hook<{ message: MessageRow; recipient: MemberRow; wakes: boolean }>("direct message sent");

export interface DirectDraft {
  to: MemberRow;
  kind: MessageRow["kind"];
  text: string;
  /** Without one, a new thread starts. */
  thread?: ConversationRow | undefined;
  subject?: string | undefined;
  /** Defaults to the thread's present hop, which is right for anything that a member did not write. */
  hop?: number;
  inReplyTo?: string;
  about?: string;
  metadata?: object | undefined;
  error?: string | undefined;
  /** False for mail that can wait until its recipient next looks. */
  wakes?: boolean;
  /** Defaults to the actor. */
  from?: { name: string; via: Via };
}

type Parties = Pick<MessageRow, "id" | "thread_id" | "sender" | "recipient" | "kind">;

export const messageEvent = ({ id, thread_id, sender, recipient, kind }: Parties) => ({
  subject: id,
  audience: [memberTopic(sender), memberTopic(recipient ?? sender), ADMINS],
  data: { from: sender, to: recipient, kind, thread_id },
});

/** Stores a direct message. Whether the sender may send it is for the caller to check. */
export async function sendDirect(change: Change, draft: DirectDraft): Promise<MessageRow> {
  const { db, now } = change;
  const { to, kind, thread, from = change.actor, hop = thread?.agent_turns ?? 0, wakes = true } = draft;
  const message: MessageRow = {
    seq: 0,
    id: newId("msg"),
    thread_id: thread?.id ?? newId("thr"),
    sender: from.name,
    recipient: to.name,
    kind,
    room: null,
    text: draft.text,
    metadata: draft.metadata ? JSON.stringify(draft.metadata) : null,
    about: draft.about ?? null,
    in_reply_to: draft.inReplyTo ?? null,
    hop,
    via: from.via,
    delivery: "inbox",
    external_ref: null,
    error: draft.error ?? null,
    is_new: 1,
    seen_at: null,
    deadline_at: kind === "request" ? replyDeadline(change) : null,
    created_at: now,
  };
  message.seq = change.emit("message.sent", messageEvent(message));

  // Written out: on this path, spreading one object into another shows in the profile.
  const { thread_id: id, seq: last_seq } = message;
  if (thread) await advanceConversation(db, { id, agent_turns: hop, last_seq, updated_at: now });
  else {
    await insertConversation(db, {
      id,
      room: null,
      subject: draft.subject ?? null,
      created_by: from.name,
      peer: to.name,
      agent_turns: hop,
      last_seq,
      created_at: now,
      updated_at: now,
    });
  }
  await insertMessage(db, message);
  if (message.deadline_at !== null) {
    watchDeadline(change, message.deadline_at);
    await raiseUnanswered(db, { member: to.name });
  }
  await change.trigger(directSent, { message, recipient: to, wakes });
  return message;
}

/** Tells a message's sender what became of it. The server is no member, so the notice bears the recipient's name. */
export async function sendNotice(
  change: Change,
  about: MessageRow,
  notice: Pick<DirectDraft, "text" | "wakes" | "error"> & { kind: "note" | "error" },
): Promise<MessageRow | undefined> {
  const to = await findMember(change.db, about.sender);
  if (!to || about.recipient === null) return undefined;
  const thread = await findConversation(change.db, about.thread_id);
  return sendDirect(change, {
    ...notice,
    to,
    thread,
    inReplyTo: about.id,
    from: { name: about.recipient, via: "server" },
  });
}

export const messageClosed = hook<MessageRow>("direct message closed");

/** Whoever handles a message has read it. An expired request keeps `is_new`, so that it is still shown once. */
export async function closeMessage(change: Change, message: MessageRow, delivery: "replied" | "acked" | "expired") {
  const values = { delivery, deadline_at: null, is_new: delivery === "expired" ? message.is_new : 0 } as const;
  await lowerUnanswered(change.db, message);
  await tallyClosing(change.db, message, delivery);
  await updateMessage(change.db, message, values);
  change.emit(`message.${delivery}`, messageEvent(message));
  await change.trigger(messageClosed, { ...message, ...values });
}
