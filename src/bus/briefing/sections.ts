import {
  findRoom,
  isRoomPaused,
  type MessageRow,
  OPEN_REQUESTS,
  openRequestsFrom,
  roomsOf,
  shelvedMail,
  UNSEEN,
} from "#bus/conversations";
import { activeMembers, presentMember } from "#bus/members";
import { presentReservation, reservationsInForce } from "#bus/reservations";
import { resultsSentBack } from "#bus/results";
import { unreadByRoom } from "#bus/rooms";
import { abridge, presentTasks, readyTasks } from "#bus/tasks";
import { isoTime, preview } from "#kernel";
import type { View } from "#runtime";
import { Sections } from "./schema.ts";

export const SECTION_ROWS = 20;
/** One row more than is shown tells whether a list is whole. */
const FETCHED = SECTION_ROWS + 1;
/** Counting stops here, so that a long backlog costs no more than a short one. */
const MAX_COUNTED = 100;

const received = ({ db, actor }: View) => shelvedMail(db, OPEN_REQUESTS, { recipient: actor.name, limit: FETCHED });
const sent = ({ db, actor }: View) => openRequestsFrom(db, actor.name, FETCHED);

function presentRequests({ actor }: View, rows: MessageRow[]) {
  return rows.map((row) => ({
    message_id: row.id,
    from: row.sender,
    to: row.recipient,
    preview: preview(row.text),
    seen: row.is_new === 0,
    created_at: isoTime(row.created_at),
    untrusted: row.sender !== actor.name,
  }));
}

export const unseenMail = ({ db, actor }: View) =>
  shelvedMail(db, UNSEEN, { recipient: actor.name, limit: MAX_COUNTED }).clearSelect().select("seq").execute();

async function unfinishedTasks(view: View) {
  const rows = [];
  // One status at a time, so that each query reads the start of an index and sorts nothing.
  for (const status of ["working", "blocked", "open"] as const) {
    const mine = view.db.selectFrom("tasks").selectAll().where("assignee", "=", view.actor.name);
    rows.push(...(await mine.where("status", "=", status).orderBy("number").limit(FETCHED).execute()));
  }
  return (await presentTasks(view, rows.slice(0, FETCHED))).map(abridge);
}

async function ownReservations(view: View) {
  const rows = await reservationsInForce(view).where("holder", "=", view.actor.name).limit(FETCHED).execute();
  return rows.map((row) => presentReservation(view, row));
}

async function livePlans({ db, actor }: View) {
  const rooms = await roomsOf(db, actor.name);
  if (rooms.length === 0) return [];
  const rows = await db
    .selectFrom("plans")
    .select(["id", "room", "title", "status", "steps"])
    .select((plan) =>
      plan
        .selectFrom("tasks")
        .select(db.fn.countAll<number>().as("count"))
        .whereRef("plan_id", "=", "plans.id")
        .where("tasks.status", "=", "done")
        .as("done"),
    )
    .where("room", "in", rooms)
    .where("status", "in", ["pending", "executing", "paused"])
    .orderBy("seq", "desc")
    .limit(FETCHED)
    .execute();
  return rows.map(({ steps, done, ...plan }) => ({
    ...plan,
    steps: JSON.parse(steps).length,
    steps_done: done ?? 0,
    untrusted: true as const,
  }));
}

async function roomsWithNews(view: View) {
  const rooms = [];
  for (const [name, unread] of await unreadByRoom(view)) {
    const room = await findRoom(view.db, name);
    const paused = room !== undefined && isRoomPaused(view, room);
    const free = await readyTasks(view.db, [name], null).select("id").limit(MAX_COUNTED).execute();
    if (unread > 0 || free.length > 0 || paused) rooms.push({ name, unread, claimable: free.length, paused });
  }
  return rooms;
}

async function otherMembers(view: View) {
  const others = (await activeMembers(view.db))
    .filter(({ name }) => name !== view.actor.name)
    .sort((a, b) => (b.last_seen_at ?? 0) - (a.last_seen_at ?? 0))
    .slice(0, FETCHED);
  // Parsed here, so that fields which are not shown take none of the page.
  return Sections.shape.agents.parse(others.map((member) => presentMember(view, member)));
}

export const gatherSections = async (view: View): Promise<Sections> => ({
  requests_to_you: presentRequests(view, await received(view).execute()),
  tasks: await unfinishedTasks(view),
  changes_requested: await resultsSentBack(view, FETCHED),
  requests_from_you: presentRequests(view, await sent(view).execute()),
  reservations: await ownReservations(view),
  plans: await livePlans(view),
  rooms: await roomsWithNews(view),
  agents: await otherMembers(view),
});
