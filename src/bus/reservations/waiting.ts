import { sendDirect } from "#bus/conversations";
import { requireMember } from "#bus/members";
import { newId, preview } from "#kernel";
import type { Change } from "#runtime";
import { isSameProject, repositoryOf } from "./projects.ts";
import { heldIn, obstacleTo, type WaitRow, type Wanted } from "./store.ts";

const NAMED_PATHS = 10;

export const listPaths = (paths: readonly string[]) =>
  paths
    .slice(0, NAMED_PATHS)
    .map((path) => JSON.stringify(preview(path, 200)))
    .join(", ") + (paths.length > NAMED_PATHS ? ` and ${paths.length - NAMED_PATHS} more` : "");

const waitsIn = ({ db }: Change, project: string) =>
  db.selectFrom("reservation_waits").selectAll().where("repository", "=", repositoryOf(project));

async function forget({ db }: Change, waits: readonly WaitRow[]) {
  for (const { id } of waits) await db.deleteFrom("reservation_waits").where("id", "=", id).execute();
}

/** The caller now has these paths, or has asked for them afresh. */
export async function stopWaiting(change: Change, project: string, paths: readonly string[]): Promise<void> {
  const own = await waitsIn(change, project).where("member", "=", change.actor.name).execute();
  await forget(
    change,
    own.filter((wait) => paths.includes(wait.path) && isSameProject(wait.project, project)),
  );
}

/** Remembers what the caller was refused, so that they can be told when it frees. */
export async function startWaiting(change: Change, project: string, wanted: readonly Wanted[]): Promise<void> {
  const { db, actor, now } = change;
  const paths = wanted.map(({ path }) => path);
  await stopWaiting(change, project, paths);
  const held = await heldIn(change, project);
  const waits = wanted.flatMap((each) => {
    const refused_by = obstacleTo(each, held)?.holder;
    const place = { repository: repositoryOf(project), project };
    return refused_by ? [{ ...each, ...place, id: newId("rsw"), refused_by, created_at: now }] : [];
  });
  if (waits.length > 0) await db.insertInto("reservation_waits").values(waits).execute();
  // What was in the way has gone since the refusal, which promised a message.
  else await announce(change, { member: actor.name, refused_by: actor.name, project }, paths);
}

/** Call it whenever a reservation in the project has ended or weakened. Each member gets one message. */
export async function tellWaiters(change: Change, project: string): Promise<void> {
  const waits = await waitsIn(change, project).orderBy("created_at").orderBy("path").execute();
  for (const [, ofOne] of groupBy(waits, (wait) => `${wait.member} ${wait.project}`)) {
    const [first] = ofOne;
    const held = await heldIn(change, first.project);
    const freed = ofOne.filter((wait) => !obstacleTo(wait, held));
    if (freed.length === 0) continue;
    await forget(change, freed);
    await announce(
      change,
      first,
      freed.map(({ path }) => path),
    );
  }
}

function groupBy<Row>(rows: readonly Row[], keyOf: (row: Row) => string) {
  const groups = new Map<string, [Row, ...Row[]]>();
  for (const row of rows) if (!groups.get(keyOf(row))?.push(row)) groups.set(keyOf(row), [row]);
  return groups;
}

async function announce(change: Change, wait: Pick<WaitRow, "member" | "refused_by" | "project">, paths: string[]) {
  await sendDirect(change, {
    to: await requireMember(change.db, wait.member),
    from: { name: wait.refused_by, via: "server" },
    kind: "note",
    subject: "Files are free",
    text: `Free now in ${wait.project}: ${listPaths(paths)}. Nothing is kept for you, so call reserve_files again.`,
  });
}
