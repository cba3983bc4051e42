// Messages and tasks. A payload's text can name nobody: only the owner's own words are searched for mentions.
import { z } from "zod";
import { enforcePolicyOf } from "#assistant/tools";
import { postToRoom, requireRoom, sendDirect } from "#bus/conversations";
import { requireMember } from "#bus/members";
import { assignMentions, checkAssignee, codeOf, createTask, readMentions } from "#bus/tasks";
import { canonicalName, Name, preview, SERVER, Text, truncate } from "#kernel";
import type { Change, View } from "#runtime";
import { fillText } from "../templates.ts";
import { checkToolset, defineAction, type Performance } from "./action.ts";

const MAX_TITLE_CHARS = 200;
const MAX_TEXT_CHARS = 4000;

/** A member, or with `#` a room. */
export const Recipient = z.string().trim().min(1).max(100);

const isRoom = (to: string) => to.startsWith("#");

export const memberIn = (to: string | undefined) => (to === undefined || isRoom(to) ? undefined : canonicalName(to));

export function requireRecipient(view: View, to: string) {
  checkToolset(view, "bus");
  return isRoom(to) ? requireRoom(view, canonicalName(to)) : requireMember(view.db, canonicalName(to));
}

interface Draft {
  to: string;
  text: string;
  subject: string;
  kind?: "request" | "note" | undefined;
  mentions?: readonly string[];
}

/** A UTF-16 unit takes at most three bytes. */
const fitted = ({ settings: { MAX_BODY_BYTES } }: View, text: string) =>
  Buffer.byteLength(text) <= MAX_BODY_BYTES ? text : truncate(text, Math.floor(MAX_BODY_BYTES / 3));

/** The tool whose policy binds writing there. */
export const toolFor = (to: string) => (isRoom(to) ? "send_room_message" : "send_message");

/** Throws unless that tool's policy, or a person, allows this draft. */
export function clearToTell(performance: Performance, { to, text, subject, kind = "note" }: Draft) {
  const input = isRoom(to) ? { room: canonicalName(to), text } : { to, text, subject, kind };
  return enforcePolicyOf(toolFor(to), performance, input);
}

/** In the actor's name, but marked as the server's writing, so that nobody takes what it quotes for their own words. */
export async function tell(change: Change, { to, subject, kind = "note", mentions = [], ...draft }: Draft) {
  const from = { ...change.actor, via: "server" } as const;
  const text = fitted(change, draft.text.trim() || "(empty)");
  const recipient = await requireRecipient(change, to);
  // Depth ends a loop that passes through here. Counting these posts would pause a room that only takes reports.
  const guard = { countsTowardsPause: false, evenIfPaused: mentions.length === 0 };
  const message =
    "room" in recipient
      ? await postToRoom(change.actingAs(from), recipient.room, { text, ...guard })
      : await sendDirect(change, { to: recipient, from, kind, subject, text });
  await assignMentions(change, message, mentions);
  return message;
}

export const sendMessage = defineAction({
  config: z.strictObject({
    to: Recipient,
    text: Text.max(MAX_TEXT_CHARS),
    kind: z.enum(["request", "note"]).optional(),
  }),
  check: (session, { to }) => requireRecipient(session, to),
  describe: ({ to }) => `message ${to}`,
  wakes: ({ to }) => memberIn(to),
  async perform(performance, { to, text, kind = "request" }) {
    const { services, actor, automation, payload, settle } = performance;
    const mentions = await readMentions(services.view(actor), { text });
    const draft = { to, kind, mentions, subject: automation.name, text: fillText(text, payload) };
    await clearToTell(performance, draft);
    await settle(async (change) => {
      const { id: message_id, thread_id } = await tell(change, draft);
      return { status: "ok", outcome: `Wrote to ${to}.`, result: { message_id, thread_id } };
    });
  },
});

async function checkPlace(
  view: View,
  { assignee, room }: { assignee?: string | undefined; room?: string | undefined },
) {
  checkToolset(view, "bus");
  if (room !== undefined) await requireRoom(view, room);
  if (assignee !== undefined) await checkAssignee(view, assignee, room ?? null);
}

export const assignTask = defineAction({
  config: z
    .strictObject({
      assignee: Name.optional(),
      room: Name.optional(),
      title: Text.max(MAX_TITLE_CHARS),
      text: z.string().max(MAX_TEXT_CHARS).optional(),
    })
    .refine(({ assignee, room }) => assignee ?? room, "needs an assignee, or a room where someone can claim the task"),
  check: (session, config) => checkPlace(session, config),
  describe: ({ assignee, room }) => (assignee ? `give ${assignee} a task` : `add a task to #${room}`),
  wakes: ({ assignee }, owner) => (assignee === owner ? owner : undefined),
  async perform(performance, config) {
    const { automation, payload, settle } = performance;
    const { assignee = null, room = null } = config;
    const title = preview(fillText(config.title, payload), MAX_TITLE_CHARS) || automation.name;
    const text = truncate(fillText(config.text ?? "", payload), MAX_TEXT_CHARS) || null;
    await enforcePolicyOf("create_task", performance, { room, assignee, title, text });
    await settle(async (change) => {
      await checkPlace(change, config);
      // Nobody is told of a task that they gave themselves.
      const giver = assignee === automation.owner ? change.actingAs({ ...SERVER, cause: change.actor.cause }) : change;
      const task = await createTask(giver, {
        title,
        text,
        assignee,
        room,
        creator: automation.owner,
        has_others_text: 1,
      });
      return { status: "ok", outcome: `Made the task ${codeOf(task)}.`, result: { task_id: task.id } };
    });
  },
});
