import { optionsOf, type RunRow, runThatSent, startRun } from "#assistant/runs";
import { findConversation, findMessage, isOpen, type MessageRow } from "#bus/conversations";
import { acknowledge } from "#bus/mail";
import { findMember } from "#bus/members";
import type { Wake } from "#bus/wakers";
import { fence } from "#kernel";
import type { Change } from "#runtime";
import { behalfOf, causeAfter } from "./origins.ts";

export async function takeMail(change: Change, wake: Wake, id: string): Promise<RunRow | undefined> {
  const message = await findMessage(change.db, id);
  if (!message || !isOpen(message)) return undefined;
  const origin = message.in_reply_to === null ? undefined : await runThatSent(change.db, message.in_reply_to);
  if (!origin && (await callsForAnswer(change, message))) {
    const behalf = await behalfOf(change, message.sender, message.id);
    return startRun(change, {
      ...behalf,
      trigger: "mail",
      agent: wake.member,
      key: wake.id,
      message,
      taskId: wake.task?.id,
    });
  }
  await acknowledge(change, message);
  return origin && origin.status !== "stopped" ? followUp(change, origin, message) : undefined;
}

/** A reply goes on with the conversation, unless that would only set two models thanking each other. */
async function callsForAnswer({ db, settings }: Change, { kind, sender, recipient, thread_id }: MessageRow) {
  if (sender === recipient || kind !== "reply") return sender !== recipient && kind === "request";
  const hops = (await findConversation(db, thread_id))?.agent_turns ?? 0;
  return hops < settings.MAX_HOPS && (await findMember(db, sender))?.type !== "hosted";
}

/** Brings the answer to what a run asked back to where that run began. */
async function followUp(change: Change, origin: RunRow, news: MessageRow) {
  const { db } = change;
  const [asked, began] = await Promise.all(
    [news.in_reply_to, origin.message_id].map((id) => (id === null ? undefined : findMessage(db, id))),
  );
  const options = optionsOf(origin);
  const prompt = [
    options.prompt,
    `You sent ${news.sender} this:\n${fence(asked?.text ?? "")}`,
    `This ${news.kind} has now come:\n${fence(news.text)}`,
    `Go on with the work, and tell ${origin.member} what came of it.`,
  ];
  return startRun(change, {
    ...options,
    trigger: "reply",
    agent: origin.agent,
    actsFor: origin.member,
    subject: origin.id,
    key: news.id,
    message: began,
    prompt: prompt.filter(Boolean).join("\n\n"),
    cause: causeAfter(change, origin),
  });
}
