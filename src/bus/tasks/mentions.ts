import { z } from "zod";
import { checkBodySize, type MessageRow } from "#bus/conversations";
import { activeMembers } from "#bus/members";
import { preview } from "#kernel";
import type { Change, View } from "#runtime";
import { createTask } from "./lifecycle.ts";
import { presentTasks, Task } from "./schema.ts";

const TITLE_CHARS = 120;

export const Mentioned = z.object({
  tasks: z.array(Task),
  unresolved: z.array(z.string()).describe("Mentioned names that belong to no member"),
});

/** The `prepare` step of every operation that sends a message. The parser loads with the first `@`. */
export async function readMentions(view: View, { text }: { text: string }): Promise<string[]> {
  checkBodySize(view, text);
  return text.includes("@") ? (await import("#markdown")).findMentions(text) : [];
}

/** One task for each named member but the sender. The task carries the text, and opens the conversation to nobody. */
export async function assignMentions(
  change: Change,
  message: MessageRow,
  names: readonly string[],
): Promise<z.input<typeof Mentioned>> {
  if (names.length === 0) return { tasks: [], unresolved: [] };
  const known = new Set((await activeMembers(change.db)).map((member) => member.name));
  const title = preview(message.text, TITLE_CHARS);

  const tasks = [];
  for (const assignee of names.filter((name) => known.has(name) && name !== message.sender)) {
    tasks.push(
      await createTask(change, {
        title,
        text: message.text === title ? null : message.text,
        assignee,
        room: message.room,
        message_id: message.id,
        thread_id: assignee === message.recipient ? message.thread_id : null,
      }),
    );
  }
  return { tasks: await presentTasks(change, tasks), unresolved: names.filter((name) => !known.has(name)) };
}
