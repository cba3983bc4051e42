// Programs that run beside an agent import this too, so it must load no library.
import { fence, UNTRUSTED_NOTICE } from "../untrusted.ts";

/** A message as `read_inbox` returns it fits this. */
interface EnvelopedMessage {
  message_id: string;
  thread_id: string;
  from: string;
  kind: "request" | "reply" | "note" | "error";
  text: string;
  subject?: string | null | undefined;
  in_reply_to?: string | null | undefined;
}

/** A task as `list_my_tasks` returns it fits this. */
interface EnvelopedTask {
  code: string;
  title: string;
  text?: string | null | undefined;
  creator: string;
  room: string | null;
}

const TASK_NEWS = {
  assigned: "is assigned to you",
  reopened: "was reopened",
  unblocked: "no longer waits on another task",
  paused: "is part of a plan that a person has paused",
  resumed: "is part of a plan that a person has resumed",
};

export type TaskNews = keyof typeof TASK_NEWS;

/** Names, ids and advice stand outside the fence. Whatever a member wrote stands inside. */
const envelope = (heading: string, written: string, advice: string) =>
  [`[agent-bus] ${heading}`, UNTRUSTED_NOTICE, fence(written), advice].join("\n");

/** A direct message, as it is pushed to a model. */
export function messageEnvelope(message: EnvelopedMessage): string {
  const { message_id, thread_id, from, kind, text, subject, in_reply_to } = message;
  const answers = in_reply_to ? `, in answer to ${in_reply_to}` : "";
  return envelope(
    `New ${kind} ${message_id} from ${from}, in thread ${thread_id}${answers}.`,
    subject ? `Subject: ${subject}\n\n${text}` : text,
    kind === "request"
      ? `To answer, call agent-bus's reply tool with message_id=${message_id}. If it takes a while, call report_progress meanwhile.`
      : `This ${kind} needs no answer. Once you have handled it, call agent-bus's ack_message tool with id=${message_id}.`,
  );
}

/** News of a task, as it is pushed to a model. */
export function taskEnvelope({ code, title, text, creator, room }: EnvelopedTask, news: TaskNews = "assigned"): string {
  return envelope(
    `Task ${code} from ${creator}${room ? ` in the room ${room}` : ""} ${TASK_NEWS[news]}.`,
    text ?? title,
    news === "paused"
      ? "Stop working on it until the plan is resumed."
      : `Call agent-bus's update_task tool with id=${code}: status working when you start, and done, with a result, when you finish.`,
  );
}
