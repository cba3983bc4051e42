import { directSent, isRoomMember, updateMessage } from "#bus/conversations";
import { findReview, type ReviewRow, reviewFiled } from "#bus/reviews";
import { findTask, taskAlerted } from "#bus/tasks";
import { type Change, on } from "#runtime";
import type { Db } from "#storage";
import { type News, queueWake } from "./queue.ts";
import { type WakerRow, wakersOf } from "./store.ts";
import type { Waker } from "./waker.ts";

/** What wakes a member. */
export function occasions(kinds: ReadonlyMap<string, Waker>) {
  /** Returns whether any of them listens for such news. */
  async function tell(change: Change, wakers: readonly WakerRow[], news: News) {
    const listening = wakers.filter(({ kind }) => kinds.get(kind)?.hears.includes(news.topic));
    for (const waker of listening) await queueWake(change, waker, news, kinds.get(waker.kind)?.mergeWithinMs);
    return listening.length > 0;
  }

  return [
    on(directSent, async (change, { message, recipient, wakes }) => {
      if (!wakes || recipient.waker === null) return;
      const topic = message.kind === "request" ? "request" : "mail";
      const news = { topic, sender: message.sender, message_id: message.id } as const;
      if (!(await tell(change, await wakersOf(change.db, recipient.name), news))) return;
      message.delivery = "pending";
      await updateMessage(change.db, message, { delivery: "pending" });
    }),

    on(taskAlerted, async (change, { task, member, reason }) => {
      if (reason === "updated" || reason === "unassigned") return;
      const wakers = await wakersOf(change.db, member);
      if (wakers.length === 0) return;
      const about = { task_id: task.id, task_news: reason };
      // A direct message that mentions its own recipient is one piece of news, and its wake was just queued.
      const shared = await change.db
        .updateTable("wakes")
        .set(about)
        .where("message_id", "=", task.message_id)
        .where("member", "=", member)
        .where("state", "=", "pending")
        .where("attempts", "=", 0)
        .where("task_id", "is", null)
        .returning("waker_id")
        .execute();
      const others = wakers.filter(({ id }) => !shared.some(({ waker_id }) => waker_id === id));
      await tell(change, others, { topic: "task", sender: change.actor.name, ...about });
    }),

    on(reviewFiled, async (change, review) => {
      const { db, actor } = change;
      const { id, person, room, requested_by } = review;
      if (await repeatsARequest(db, review)) return;
      const candidates = await db
        .selectFrom("wakers")
        .innerJoin("members", "members.name", "wakers.member")
        .selectAll("wakers")
        .select("is_admin")
        .where("members.type", "=", "person")
        .execute();
      for (const { is_admin, ...waker } of candidates) {
        if (actor.isPerson && actor.name === waker.member) continue;
        const mayDecide = person
          ? person === waker.member
          : is_admin === 1 || (room !== null && (await isRoomMember(db, waker.member, room)));
        if (mayDecide) await tell(change, [waker], { topic: "review", sender: requested_by, review_id: id });
      }
    }),
  ];
}

/** A request that mentions its own recipient files two reviews, and is one piece of news. */
async function repeatsARequest(db: Db, { kind, subject, person }: ReviewRow) {
  const messageId = kind === "task" ? (await findTask(db, subject))?.message_id : undefined;
  return messageId ? (await findReview(db, "request", messageId))?.person === person : false;
}
