import { isRoomMember } from "#bus/conversations";
import { notFound, preview } from "#kernel";
import type { View } from "#runtime";
import type { Procedure } from "./procedure.ts";
import { findRun, optionsOf, type RunRow } from "./store.ts";

/** A run is seen by the member it acts for, by the room that it answers in, and by administrators. */
export function visibleRuns({ db, actor }: View) {
  const rooms = db.selectFrom("room_members").select("room").where("member", "=", actor.name);
  return db
    .selectFrom("runs")
    .$if(!actor.isAdmin, (runs) => runs.where((run) => run("member", "=", actor.name).or("room", "in", rooms)));
}

export async function requireRun({ db, actor }: View, id: string): Promise<RunRow> {
  const run = await findRun(db, id);
  if (
    run &&
    (actor.isAdmin ||
      run.member === actor.name ||
      (run.room !== null && (await isRoomMember(db, actor.name, run.room))))
  )
    return run;
  throw notFound(`You can see no run ${preview(id, 40)}. Take its id from list_runs.`);
}

type Narrowing = Partial<Pick<RunRow, "id" | "subject" | "key">>;

/** The latest runs of a procedure. Where others will see what is read, only those that read nothing private. */
export async function runsOf(view: View, { name }: Pick<Procedure, "name">, narrowing: Narrowing, limit = 1) {
  const runs = await visibleRuns(view)
    .selectAll()
    .where((run) => run.and({ trigger: name, ...narrowing }))
    .orderBy("seq", "desc")
    .limit(limit)
    .execute();
  return runs.filter((run) => optionsOf(run).procedure && (!view.actor.company || optionsOf(run).isShared));
}
