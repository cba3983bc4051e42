import { directSent, isRoomMember, updateMessage } from "#bus/conversations";
import { grantEnded } from "#bus/grants";
import { agentEnrolled, keyRevoked, memberResumed, memberRevoked } from "#bus/members";
import { reviewFiled } from "#bus/reviews";
import { taskAlerted } from "#bus/tasks";
import { type Change, on, prunes } from "#runtime";
import { type News, queueWake, scheduleWaker } from "./queue.ts";
import { chosenWakerId, removeWaker, saveWaker } from "./registry.ts";
import { type WakerRow, wakersOf } from "./store.ts";
import type { Waker } from "./waker.ts";

/** What wakes a member, and what gives or ends its wakers. */
export function wakerReactions(kinds: ReadonlyMap<string, Waker>) {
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

    on(reviewFiled, async (change, { id, person, room, requested_by }) => {
      const { db, actor } = change;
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

    on(agentEnrolled, async (change, { name, type }) => {
      const waker = [...kinds.values()].find(({ agentType }) => agentType === type);
      if (!waker) return;
      const options = waker.options.parse({});
      await saveWaker(change, { id: chosenWakerId(name), member: name, kind: waker.kind, origin: "admin", options });
    }),

    on(memberResumed, async (change, { name }) => {
      for (const { id } of await wakersOf(change.db, name)) scheduleWaker(change, id);
    }),

    on(memberRevoked, async (change, { name }) => {
      for (const waker of await wakersOf(change.db, name)) await removeWaker(change, waker, "it was revoked");
    }),

    on(keyRevoked, (change, { member }) => endSubscriptions(change, member)),
    on(grantEnded, (change, { agent }) => endSubscriptions(change, agent)),

    prunes("wakes", ["id"], (row, { cutoff }) => row("created_at", "<", cutoff).and("due_at", "is", null)),
  ];
}

/** Which credential made a subscription is not recorded, so all end. A client that is still welcome renews its own. */
async function endSubscriptions(change: Change, member: string) {
  for (const waker of await wakersOf(change.db, member)) {
    if (waker.origin === "subscription") await removeWaker(change, waker, "its subscription was ended");
  }
}
