import { z } from "zod";
import { Kind, Message, presentMessage } from "#bus/conversations";
import { Task } from "#bus/tasks";
import { preview, Reset } from "#kernel";
import type { View } from "#runtime";
import type { MailRow } from "./store.ts";

export const Mail = Message.extend({ subject: z.string().optional(), new: z.boolean() });

export const presentMail = (view: View, row: MailRow): z.input<typeof Mail> => ({
  ...presentMessage(view, row),
  ...(row.subject !== null && { subject: row.subject }),
  new: row.is_new === 1,
});

const Reminder = z.object({
  message_id: z.string(),
  from: z.string(),
  kind: Kind,
  preview: z.string(),
  untrusted: z.boolean(),
});

export const presentReminder = ({ actor }: View, row: MailRow): z.input<typeof Reminder> => ({
  message_id: row.id,
  from: row.sender,
  kind: row.kind,
  preview: preview(row.text, 100),
  untrusted: row.sender !== actor.name,
});

const News = z.object({
  messages: z.array(Mail),
  tasks: z.array(Task),
  more_tasks: z.literal(true).optional().describe("Some did not fit; list_my_tasks has them all"),
  rooms: z.array(z.string()).describe("Rooms with posts to read"),
  cursor: z.int(),
  more: z.boolean(),
  reset: Reset,
});

export const InboxPage = News.extend({ unacknowledged: z.array(Reminder), open_not_shown: z.int() });
export const WaitPage = News.extend({ timed_out: z.boolean() });
export type News = z.input<typeof News>;
