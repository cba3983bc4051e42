import { z } from "zod";
import {
  Body,
  type ConversationRow,
  closeMessage,
  Delivery,
  type MessageRow,
  requireThread,
  sendDirect,
} from "#bus/conversations";
import { findMember, type MemberRow, Presence, presentPresence, requireMember } from "#bus/members";
import { assignMentions, Mentioned, readMentions } from "#bus/tasks";
import { BusError, conflict, Id, invalid, Name, tooLong } from "#kernel";
import { type Change, operation } from "#runtime";
import { recipientOf, requireReceived } from "./store.ts";

const MAX_METADATA_BYTES = 8192;

const Sent = Mentioned.extend({
  message_id: z.string(),
  seq: z.int(),
  thread_id: z.string(),
  delivery: Delivery.nullable(),
  recipient: Presence,
});

async function presentSent(change: Change, message: MessageRow, to: MemberRow, mentions: string[]) {
  const { id: message_id, seq, thread_id, delivery } = message;
  const mentioned = await assignMentions(change, message, mentions);
  return { message_id, seq, thread_id, delivery, recipient: presentPresence(to), ...mentioned };
}

/** A person resets the count. `isOwed` marks a request's first reply, which is never refused. */
function nextHop({ actor, settings }: Change, thread: ConversationRow, isOwed = false): number {
  if (actor.isPerson) return 0;
  if (thread.agent_turns < settings.MAX_HOPS || isOwed) return thread.agent_turns + 1;
  throw new BusError(
    "hop_limit",
    `This thread has reached its limit of ${settings.MAX_HOPS} hops, and nothing was sent. Ack what you have read and tell your user where things stand.`,
  );
}

export const sendMessage = operation({
  name: "send_message",
  aliases: ["send"],
  summary:
    "Send a direct message to an agent or person. A request stays open until they reply; get the reply with wait_for_messages. A note needs no answer. @name in the text gives that member a task.",
  http: "POST /send",
  who: "member",
  effect: "write",
  essential: true,
  input: z.object({
    to: Name.describe("A name from list_agents"),
    text: Body,
    subject: z.string().trim().max(200).optional().describe("Up to 200 characters"),
    thread_id: Id.optional().describe("Continue this thread"),
    kind: z.enum(["request", "note"]).default("request").describe("Default request"),
    metadata: z.record(z.string(), z.unknown()).optional().describe("Up to 8 KB"),
  }),
  output: Sent,
  prepare(session, input) {
    if (input.metadata && Buffer.byteLength(JSON.stringify(input.metadata)) > MAX_METADATA_BYTES) {
      throw tooLong(`metadata may be at most ${MAX_METADATA_BYTES} bytes as JSON. Leave some of it out.`);
    }
    return readMentions(session, input);
  },
  async run(change, { to: name, thread_id, text, subject, kind, metadata }, mentions) {
    const to = await requireMember(change.db, name);
    const thread = thread_id === undefined ? undefined : await threadWith(change, thread_id, name);
    const hop = thread ? nextHop(change, thread) : 0;
    const message = await sendDirect(change, { to, thread, hop, text, subject, kind, metadata });
    return presentSent(change, message, to, mentions);
  },
});

/** A thread never gains a third member, who could then read what was said before. */
async function threadWith(change: Change, id: string, other: string) {
  const thread = await requireThread(change, id);
  if (thread.room !== null) throw invalid(`That thread is the room ${thread.room}. Use send_room_message.`);
  const { created_by, peer } = thread;
  const me = change.actor.name;
  if ((created_by === me && peer === other) || (created_by === other && peer === me)) return thread;
  throw invalid(`That thread is between ${created_by} and ${peer}. Leave out thread_id to start one with ${other}.`);
}

/** Stores the actor's reply to a message that it received. The first reply wins. */
export async function answer(change: Change, original: MessageRow, thread: ConversationRow, text: string) {
  const followUp = `use send_message with to ${original.sender} and thread_id ${thread.id}`;
  if (original.delivery === "replied") throw conflict(`That message already has its reply. To say more, ${followUp}.`);
  if (original.delivery === "expired") throw conflict(`That request has expired. To answer anyway, ${followUp}.`);

  const hop = nextHop(change, thread, original.kind === "request");
  // Even a revoked sender: its mail is kept for when the name is registered again.
  const to = (await findMember(change.db, original.sender)) as MemberRow;
  await closeMessage(change, original, "replied");
  return { to, message: await sendDirect(change, { to, thread, hop, text, kind: "reply", inReplyTo: original.id }) };
}

export const reply = operation({
  name: "reply",
  summary:
    "Answer a direct message that you received, which closes it. Each message takes one reply. If it needs no answer, use ack_message instead of thanking.",
  http: "POST /reply",
  who: "member",
  effect: "write",
  essential: true,
  argumentAliases: { id: "message_id" },
  input: z.object({ message_id: Id, text: Body }),
  output: Sent,
  actAs: recipientOf,
  prepare: readMentions,
  async run(change, { message_id, text }, mentions) {
    const { message: original, thread } = await requireReceived(change, message_id);
    const { message, to } = await answer(change, original, thread, text);
    return presentSent(change, message, to, mentions);
  },
});
