import { membersOf } from "#bus/conversations";
import type { Change } from "#runtime";
import { saveTask } from "./lifecycle.ts";

/** Takes an invite-only room's unfinished tasks, and all news of its tasks, from those who are not in it. */
export async function reclaimFromOutsiders(change: Change, room: string): Promise<void> {
  const { db } = change;
  const members = await membersOf(db, room);
  const tasks = db.selectFrom("tasks").where("room", "=", room);
  const held = tasks.selectAll().where("status", "!=", "done").where("assignee", "is not", null);
  for (const task of await held.$narrowType<{ assignee: string }>().execute()) {
    if (!members.includes(task.assignee))
      await saveTask(change, task, { status: "open", assignee: null, lease_ms: null });
  }
  await db
    .deleteFrom("task_alerts")
    .where("task_id", "in", tasks.select("id"))
    .where("member", "not in", db.selectFrom("room_members").select("member").where("room", "=", room))
    .execute();
}
