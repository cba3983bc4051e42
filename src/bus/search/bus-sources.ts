import { stepsOf } from "#bus/plans";
import { codeOf, taskAudience } from "#bus/tasks";
import { ADMINS, EVERYONE, memberTopic, roomTopic } from "#runtime";
import type { Db } from "#storage";
import { type SearchSource, subjectsOf } from "./source.ts";

const idsOf = (table: "messages" | "tasks" | "plans") => async (db: Db, after: string, limit: number) => {
  const rows = await db.selectFrom(table).select("id").where("id", ">", after).orderBy("id").limit(limit).execute();
  return rows.map(({ id }) => id);
};

const lines = (...parts: (string | null)[]) => parts.filter(Boolean).join("\n");

const messages: SearchSource = {
  kind: "message",
  changedBy: subjectsOf("message.sent", "room.posted", "chat.posted"),
  refsAfter: idsOf("messages"),
  async load(db, refs) {
    const rows = await db
      .selectFrom("messages")
      .innerJoin("conversations as thread", "thread.id", "thread_id")
      .select(["messages.id", "seq", "thread_id", "messages.room", "sender", "recipient", "text"])
      .select(["messages.created_at", "subject", "thread.created_at as started_at"])
      .where("messages.id", "in", refs)
      .orderBy("seq")
      .execute();
    return rows.map(({ id, seq, thread_id, room, sender, recipient, text, created_at, subject, started_at }) => ({
      ref: id,
      // A subject finds its thread once, not once for each message.
      title: created_at === started_at ? (subject ?? "") : "",
      label: subject || (room === null ? `${sender} to ${recipient}` : `${sender} in #${room}`),
      body: text,
      audience:
        room === null ? [memberTopic(sender), memberTopic(recipient ?? sender), ADMINS] : [roomTopic(room), ADMINS],
      updatedAt: created_at,
      place: { thread_id, seq, room: room ?? undefined },
    }));
  },
};

const tasks: SearchSource = {
  kind: "task",
  async changedBy(events, db) {
    const rooms = subjectsOf("room.restricted", "room.opened")(events);
    const inRooms =
      rooms.length > 0 ? await db.selectFrom("tasks").select("id").where("room", "in", rooms).execute() : [];
    return [...subjectsOf("task.created", "task.updated")(events), ...inRooms.map(({ id }) => id)];
  },
  refsAfter: idsOf("tasks"),
  async load(db, refs) {
    const rows = await db.selectFrom("tasks").selectAll().where("id", "in", refs).orderBy("updated_at").execute();
    return Promise.all(
      rows.map(async (task) => ({
        ref: task.id,
        title: `${codeOf(task)} ${task.title}`,
        label: task.title,
        body: lines(task.text, task.result, task.link),
        audience: await taskAudience(db, task),
        updatedAt: task.updated_at,
        place: { code: codeOf(task), room: task.room ?? undefined },
      })),
    );
  },
};

const plans: SearchSource = {
  kind: "plan",
  changedBy: subjectsOf("plan.proposed", "plan.edited"),
  refsAfter: idsOf("plans"),
  async load(db, refs) {
    const rows = await db.selectFrom("plans").selectAll().where("id", "in", refs).orderBy("updated_at").execute();
    return rows.map((plan) => ({
      ref: plan.id,
      title: plan.title,
      body: lines(plan.summary, ...stepsOf(plan).map(({ title }) => title)),
      audience: [roomTopic(plan.room), ADMINS],
      updatedAt: plan.updated_at,
      place: { room: plan.room },
    }));
  },
};

const board: SearchSource = {
  kind: "board",
  changedBy: subjectsOf("board.updated"),
  async refsAfter(db, after, limit) {
    const keys = db.selectFrom("board_entries").select("key").where("key", ">", after).orderBy("key");
    return (await keys.limit(limit).execute()).map(({ key }) => key);
  },
  async load(db, refs) {
    const rows = await db
      .selectFrom("board_entries")
      .selectAll()
      .where("key", "in", refs)
      .orderBy("updated_at")
      .execute();
    return rows.map(({ key, value, updated_at }) => ({
      ref: key,
      title: key,
      body: value,
      audience: [EVERYONE],
      updatedAt: updated_at,
    }));
  },
};

/** Messages come first, so that after a rebuild the rarer kinds count as the latest and are not crowded out. */
export const BUS_SOURCES = [messages, tasks, plans, board];
