import { type ModelMessage, userMessage } from "#assistant/completions";
import { findConversation, findMessage, type MessageRow } from "#bus/conversations";
import { findMember } from "#bus/members";
import { fence } from "#kernel";
import { attachmentsIn } from "./attachments.ts";
import type { RunContext } from "./context.ts";
import { blockedIn } from "./store.ts";
import { unfinishedIn } from "./unfinished.ts";

const MAX_MESSAGES = 100;

const ownWords = (text: string): ModelMessage => ({ role: "assistant", content: [{ type: "text", text }] });

/** The conversation up to the message that the run answers, which comes last. */
async function conversationOf({ services: { db }, run }: RunContext): Promise<MessageRow[]> {
  const asked = run.message_id === null ? undefined : await findMessage(db, run.message_id);
  if (!asked) return [];
  // A thread between two hosted agents may have served several members.
  if (asked.room === null && (await findMember(db, asked.sender))?.type === "hosted") return [asked];
  const earlier = await db
    .selectFrom("messages")
    .selectAll()
    .where("thread_id", "=", asked.thread_id)
    // The agent may have answered an earlier message since this one was sent.
    .where((message) => message("seq", "<", asked.seq).or("sender", "=", run.agent))
    .where("error", "is", null)
    .where("id", "not in", blockedIn(db, asked.thread_id))
    .orderBy("seq", "desc")
    .limit(MAX_MESSAGES)
    .execute();
  return [...earlier.reverse(), asked];
}

/** Only the member that a run acts for instructs it. Everyone else's words are fenced. Attachments share `chars`. */
export async function historyOf(context: RunContext, chars: number): Promise<ModelMessage[]> {
  const { services, run, options, actor } = context;
  const subject =
    run.thread_id !== null && run.room === null && (await findConversation(services.db, run.thread_id))?.subject;
  const conversation = await conversationOf(context);
  const attached = await attachmentsIn(context, conversation, chars);
  const earlierIds = conversation.slice(0, -1).map(({ id }) => id);
  const unfinished = await unfinishedIn(services.db, run, earlierIds);
  const history: ModelMessage[] = [];

  for (const message of conversation) {
    const { sender } = message;
    if (sender === run.agent) {
      history.push(ownWords(message.text));
      continue;
    }
    const written = subject && message === conversation[0] ? `Subject: ${subject}\n\n${message.text}` : message.text;
    const isInstruction = sender === actor.name && message.via !== "server" && !actor.cause.untrusted;
    const text = !isInstruction
      ? `${sender} wrote:\n${fence(written)}`
      : actor.company
        ? `${sender}: ${written}`
        : written;
    history.push({ role: "user", content: [{ type: "text", text }, ...(attached.get(message.id) ?? [])] });
    const note = unfinished.get(message.id);
    if (note) history.push(ownWords(note));
  }
  return options.prompt ? [...history, userMessage(options.prompt)] : history;
}
