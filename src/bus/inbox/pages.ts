import { countUnanswered, isOpen } from "#bus/conversations";
import { roomsWithPosts, unreadByRoom } from "#bus/rooms";
import { abridge, activeTasks, alertedTasks, presentTasks, type TaskRow } from "#bus/tasks";
import { DEFAULT_PAGE_ROWS, PageBudget } from "#kernel";
import type { View } from "#runtime";
import { headSeq } from "#storage";
import { type News, presentMail, presentReminder } from "./schema.ts";
import { allMail, type MailRow, seenRequests, unacknowledgedMail, unseenMail } from "./store.ts";

const MAX_REMINDERS = 10;
const MAX_TASKS = 20;

/** One look at a mailbox. Each reads the head first and nothing past it, so its cursor skips no row. */
export interface Look<Page extends News> {
  page: Page;
  /** The mail on the page that no read has returned before. */
  unseen: MailRow[];
  /** Whether this is worth ending a wait for. */
  hasNews: boolean;
}

function takeMail(view: View, budget: PageBudget, candidates: MailRow[]) {
  const { rows: messages, more } = budget.take(candidates.map((row) => presentMail(view, row)));
  return { messages, more, rows: candidates.slice(0, messages.length) };
}

async function takeTasks(view: View, budget: PageBudget, candidates: TaskRow[]) {
  const { rows, more } = budget.takeBeside((await presentTasks(view, candidates.slice(0, MAX_TASKS))).map(abridge));
  return { tasks: rows, ...((more || candidates.length > MAX_TASKS) && { more_tasks: true as const }) };
}

const unreadRooms = async (view: View) =>
  [...(await unreadByRoom(view, 1))].flatMap(([room, count]) => (count ? [room] : []));
const onlyUnseen = (rows: MailRow[]) => rows.filter((row) => row.is_new === 1);

/** New mail comes first on the page, so that old mail can never crowd it out. */
export async function lookAtInbox(view: View, since: number | undefined, limit: number) {
  const { db, actor } = view;
  const head = await headSeq(db);
  const mailbox = { recipient: actor.name, after: since ?? 0, upTo: head, limit: limit + 1 };
  const reminders = (await unacknowledgedMail(db, { ...mailbox, after: 0, limit: MAX_REMINDERS })).reverse();
  const budget = new PageBudget(actor, limit).reserve(reminders.map((row) => presentReminder(view, row)));

  const fresh = takeMail(view, budget, await (since === undefined ? unseenMail : allMail)(db, mailbox));
  const cursor = fresh.more ? (fresh.rows.at(-1)?.seq ?? head) : head;

  const active = await activeTasks(db, { assignee: actor.name, limit: MAX_TASKS + 1 });
  const changed =
    since === undefined
      ? []
      : await alertedTasks(db, { member: actor.name, after: since, upTo: cursor, limit: MAX_TASKS + 1 });
  const tasks = await takeTasks(view, budget, [
    ...changed,
    ...active.filter(({ id }) => !changed.some((task) => task.id === id)),
  ]);

  const isFilling = since === undefined && !fresh.more;
  const old = takeMail(view, budget, isFilling ? await seenRequests(db, mailbox) : []);
  const shown = [...fresh.rows, ...old.rows];
  const openShown = shown.filter((row) => row.kind === "request" && isOpen(row)).length;

  const page = {
    messages: [...fresh.messages, ...old.messages],
    unacknowledged: reminders
      .filter(({ id }) => !shown.some((row) => row.id === id))
      .map((row) => presentReminder(view, row)),
    ...tasks,
    rooms: since === undefined ? await unreadRooms(view) : await roomsWithPosts(view, [since, cursor]),
    cursor,
    more: fresh.more,
    open_not_shown: Math.max(0, (await countUnanswered(db, actor.name)) - openShown),
  };
  return { page, unseen: onlyUnseen(fresh.rows), hasNews: fresh.rows.length > 0 };
}

/** For a wait without a cursor: whatever calls for work now, and anything else that has come since it began. */
export async function lookForWork(view: View, startedAt: number): Promise<Look<News>> {
  const { db, actor } = view;
  const head = await headSeq(db);
  const budget = new PageBudget(actor, DEFAULT_PAGE_ROWS);
  const mail = takeMail(
    view,
    budget,
    await unseenMail(db, { recipient: actor.name, after: 0, upTo: head, limit: DEFAULT_PAGE_ROWS + 1 }),
  );
  const active = await activeTasks(db, { assignee: actor.name, limit: MAX_TASKS + 1 });
  const tasks = await takeTasks(view, budget, active);
  const rooms = await unreadRooms(view);

  const cursor = mail.more ? (mail.rows.at(-1)?.seq ?? head) : head;
  const hasWork = mail.rows.length > 0 || active.length > 0;
  const hasNews = hasWork || (rooms.length > 0 && (await roomsWithPosts(view, [startedAt, head])).length > 0);
  return { page: { messages: mail.messages, ...tasks, rooms, cursor, more: mail.more }, unseen: mail.rows, hasNews };
}

/** For a wait with a cursor. Mail and changed tasks share one order, so that a full page cuts both at one place. */
export async function lookSince(view: View, since: number, withOlderUnseen: boolean): Promise<Look<News>> {
  const { db, actor } = view;
  const head = await headSeq(db);
  const limit = DEFAULT_PAGE_ROWS + 1;
  const older = withOlderUnseen ? await unseenMail(db, { recipient: actor.name, after: 0, upTo: since, limit }) : [];
  const mail = [...older, ...(await allMail(db, { recipient: actor.name, after: since, upTo: head, limit }))];
  const changed = await alertedTasks(db, { member: actor.name, after: since, upTo: head, limit });
  const tasks = (await presentTasks(view, changed)).map(abridge);

  const entries = [
    ...mail.map((row) => ({ seq: row.seq, message: presentMail(view, row), task: undefined })),
    ...changed.map(({ seq }, index) => ({ seq, message: undefined, task: tasks[index] })),
  ].sort((a, b) => a.seq - b.seq);
  const { rows, more } = new PageBudget(actor, DEFAULT_PAGE_ROWS).take(entries);
  const cursor = more ? Math.max(since, rows.at(-1)?.seq ?? since) : head;

  const page = {
    messages: rows.flatMap((entry) => entry.message ?? []),
    tasks: rows.flatMap((entry) => entry.task ?? []),
    rooms: await roomsWithPosts(view, [since, cursor]),
    cursor,
    more,
  };
  return {
    page,
    unseen: onlyUnseen(mail.slice(0, page.messages.length)),
    hasNews: rows.length + page.rooms.length > 0,
  };
}
