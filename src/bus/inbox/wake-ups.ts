import { z } from "zod";
import type { MailRange } from "#bus/conversations";
import { requireMember } from "#bus/members";
import { presentTasks, Task, wakingTasks } from "#bus/tasks";
import { DEFAULT_PAGE_ROWS, Reset, Since } from "#kernel";
import { operation, resolveSince, type View } from "#runtime";
import { type Db, headSeq } from "#storage";
import { Mail, presentMail } from "./schema.ts";
import { type MailRow, unseenMail } from "./store.ts";
import { readWhenReady } from "./waiting.ts";

const TaskNews = z.enum(["assigned", "reopened", "unblocked", "paused", "resumed"]);

/** The server's notes on a request, such as word that it was acked, can wait until their recipient next looks. */
const wakes = ({ via, kind, in_reply_to }: MailRow) => via !== "server" || kind !== "note" || in_reply_to === null;

/** Reads on past a full page of notes that can wait, which may hide mail that cannot. */
async function hasWakingMail(db: Db, range: Required<MailRange>): Promise<boolean> {
  const page = await unseenMail(db, range);
  const last = page[range.limit - 1];
  return page.some(wakes) || (last !== undefined && hasWakingMail(db, { ...range, after: last.seq }));
}

async function lookForWake(view: View, after: number) {
  const { db, actor } = view;
  const nothing = { messages: [], tasks: [], rooms: [], cursor: after, more: false, has_unseen_mail: false };
  // The cursor stands still, so that what comes meanwhile wakes the agent once it is resumed.
  if ((await requireMember(db, actor.name)).paused_at !== null) return { page: nothing, unseen: [], hasNews: false };

  const span = { after, upTo: await headSeq(db), limit: DEFAULT_PAGE_ROWS + 1 };
  const mail = await unseenMail(db, { ...span, recipient: actor.name });
  const alerted = await wakingTasks(db, { ...span, member: actor.name });
  const order = [...mail.map(({ seq }) => seq), ...alerted.map(({ wake_seq }) => wake_seq)].sort((a, b) => a - b);
  const more = order.length > DEFAULT_PAGE_ROWS;
  const cursor = more ? (order[DEFAULT_PAGE_ROWS - 1] as number) : span.upTo;

  const shown = alerted.filter(({ wake_seq }) => wake_seq <= cursor);
  const tasks = await presentTasks(view, shown);
  const page = {
    ...nothing,
    messages: mail.filter((row) => row.seq <= cursor && wakes(row)).map((row) => presentMail(view, row)),
    tasks: tasks.map((task, index) => ({ ...task, news: shown[index]?.wake_reason ?? "assigned" })),
    cursor,
    more,
    has_unseen_mail: await hasWakingMail(db, { ...span, recipient: actor.name, after: 0 }),
  };
  return { page, unseen: [], hasNews: more || page.messages.length + tasks.length > 0 };
}

export const waitForWake = operation({
  name: "wait_for_wake",
  summary:
    "For a program that wakes an agent. Wait for unseen mail, or news of a task that calls for work, after a cursor. It marks nothing as seen, room posts do not end it, and a paused agent gets nothing.",
  http: "GET /wake",
  who: "member",
  effect: "read",
  unlisted: true,
  unattended: true,
  input: z.object({
    since: Since,
    timeout_seconds: z.number().min(0).optional().describe("Default and cap 25, unless the server sets another"),
  }),
  output: z.object({
    messages: z.array(Mail),
    tasks: z.array(Task.extend({ news: TaskNews })),
    cursor: z.int(),
    more: z.boolean(),
    has_unseen_mail: z.boolean().describe("On either side of the cursor"),
    reset: Reset,
  }),
  async run(session, { timeout_seconds = session.settings.WAIT_MAX_SECONDS, ...input }) {
    const { since = 0, reset } = await resolveSince(session.db, input.since);
    const look = (view: View) => lookForWake(view, since);
    return { ...(await readWhenReady(session, { look, peek: true, seconds: timeout_seconds })).page, reset };
  },
});
