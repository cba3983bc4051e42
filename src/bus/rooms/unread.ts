import { CHAT_ROOMS } from "#bus/conversations";
import type { Session, View } from "#runtime";
import { type Db, prepared } from "#storage";
import { addRange, gapsUpTo, type Range } from "./ranges.ts";

/** Counting stops here, so that a long backlog costs no more than a short one. */
const MAX_UNREAD = 1000;

const membershipsOf = prepared((db, p: { member: string }) =>
  db
    .selectFrom("room_members")
    .innerJoin("conversations", "conversations.room", "room_members.room")
    .select(["room_members.room", "id", "last_seq", "seen_ranges"])
    .where("member", "=", p.member)
    .where("room_members.room", "not like", CHAT_ROOMS)
    .orderBy("room_members.room"),
);

const postsByOthers = prepared((db, p: { id: string; member: string; after: number; upTo: number; limit: number }) =>
  db
    .selectFrom(
      db
        .selectFrom("messages")
        .select("seq")
        .where("thread_id", "=", p.id)
        .where("seq", ">", p.after)
        .where("seq", "<=", p.upTo)
        .where("sender", "!=", p.member)
        .limit(p.limit)
        .as("posts"),
    )
    .select(db.fn.countAll<number>().as("count")),
);

async function countPosts({ db, actor }: View, id: string, ranges: Range[], limit: number) {
  let total = 0;
  for (const [after, upTo] of ranges) {
    const [posts] = await postsByOthers(db, { id, member: actor.name, after, upTo, limit: limit - total });
    total += posts?.count ?? 0;
  }
  return total;
}

/** For each of the caller's rooms, how many of others' posts no page has shown them. */
export async function unreadByRoom(view: View, limit = MAX_UNREAD): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (const { room, id, last_seq, seen_ranges } of await membershipsOf(view.db, { member: view.actor.name })) {
    counts.set(room, await countPosts(view, id, gapsUpTo(JSON.parse(seen_ranges), last_seq), limit));
  }
  return counts;
}

/** The caller's rooms in which someone else posted within the range. */
export async function roomsWithPosts(view: View, range: Range): Promise<string[]> {
  const rooms = [];
  for (const { room, id, last_seq } of await membershipsOf(view.db, { member: view.actor.name })) {
    if (last_seq > range[0] && (await countPosts(view, id, [range], 1)) > 0) rooms.push(room);
  }
  return rooms;
}

async function widened(db: Db, member: string, room: string, range: Range) {
  const membership = (await membershipsOf(db, { member })).find((candidate) => candidate.room === room);
  const next = membership && JSON.stringify(addRange(JSON.parse(membership.seen_ranges), range));
  return next === membership?.seen_ranges ? undefined : next;
}

export async function markSeen({ db, actor }: View, room: string, range: Range): Promise<void> {
  const seen_ranges = await widened(db, actor.name, room, range);
  if (seen_ranges === undefined) return;
  await db
    .updateTable("room_members")
    .set({ seen_ranges })
    .where("member", "=", actor.name)
    .where("room", "=", room)
    .execute();
}

/** Writes only if the page showed something that the reader had not seen. */
export async function markPageSeen({ db, actor, services }: Session, room: string, range: Range): Promise<void> {
  if (await widened(db, actor.name, room, range))
    await services.write(actor, (change) => markSeen(change, room, range));
}
