import { z } from "zod";
import { checkBodySize, isInviteOnly, type MessageRow, membersOf } from "#bus/conversations";
import { activeMembers } from "#bus/members";
import { preview } from "#kernel";
import type { Change, View } from "#runtime";
import { createTask } from "./lifecycle.ts";
import { presentTasks, Task } from "./schema.ts";

const TITLE_CHARS = 120;

export const Mentioned = z.object({
  tasks: z.array(Task),
  unresolved: z
    .array(z.string())
    .describe("Mentioned names that belong to no member, or to one outside an invite-only room"),
});

/** The `prepare` step of every operation that sends a message. The parser loads with the first `@`. */
export async function readMentions(view: View, { text }: { text: string }): Promise<string[]> {
  checkBodySize(view, text);
  return text.includes("@") ? (await import("#markdown")).findMentions(text) : [];
}

/** A task carries the post's text, which must not leave an invite-only room. */
async function mentionable({ db }: View, room: string | null): Promise<Set<string>> {
  if (room !== null && (await isInviteOnly(db, room))) return new Set(await membersOf(db, room));
  return new Set((await activeMembers(db)).map(({ name }) => name));
}

/** One task for each named member but the sender. The task carries the text, and opens the conversation to nobody. */
export async function assignMentions(
  change: Change,
  message: MessageRow,
  names: readonly string[],
): Promise<z.input<typeof Mentioned>> {
  if (names.length === 0) return { tasks: [], unresolved: [] };
  const known = await mentionable(change, message.room);
  const title = preview(message.text, TITLE_CHARS);

  const tasks = [];
  for (const assignee of names.filter((name) => known.has(name) && name !== message.sender)) {
    tasks.push(
      await createTask(change, {
        title,
        text: message.text === title ? null : message.text,
        has_others_text: message.via === "server" ? 1 : 0,
        assignee,
        room: message.room,
        message_id: message.id,
        thread_id: assignee === message.recipient ? message.thread_id : null,
      }),
    );
  }
  return { tasks: await presentTasks(change, tasks), unresolved: names.filter((name) => !known.has(name)) };
}
