import { z } from "zod";
import { conflict, DAY, HOUR, invalid, isoTime, newId, PageBudget, plural, SECOND } from "#kernel";
import { type Change, operation, type View } from "#runtime";
import { filesEvent, lapses, release } from "./ending.ts";
import { covers, overlaps } from "./paths.ts";
import { repositoryOf } from "./projects.ts";
import { Path, Project, presentReservation, Reservation } from "./schema.ts";
import { heldIn, obstacleTo, ownIn, type ReservationRow, reservationsInForce, type Wanted } from "./store.ts";
import { listPaths, startWaiting, stopWaiting, tellWaiters } from "./waiting.ts";

const MAX_PATHS = 100;
/** Every request is compared with all that is held in its project. */
const MAX_HELD = 500;
const DEFAULT_TTL_SECONDS = HOUR / SECOND;
const MAX_TTL_SECONDS = DAY / SECOND;
const NAMED_CONFLICTS = 5;

const Paths = z
  .array(Path)
  .min(1)
  .max(MAX_PATHS)
  .transform((paths) => [...new Set(paths)]);

const Held = z.object({ reservations: z.array(Reservation), more: z.boolean(), remark: z.string().optional() });

function pageOf(view: View, rows: readonly ReservationRow[]) {
  const page = new PageBudget(view.actor, MAX_PATHS).take(rows.map((row) => presentReservation(view, row)));
  return { reservations: page.rows, more: page.more };
}

const wantedBy = ({ actor }: View, { paths, shared }: { paths: string[]; shared: boolean }): Wanted[] =>
  paths.map((path) => ({ member: actor.name, path, is_shared: shared ? 1 : 0 }));

/** Its holder wrote the path and the reason, so both are quoted. */
function describeObstacle({ path }: Wanted, held: ReservationRow): string {
  const as = held.path === path ? "" : ` as ${JSON.stringify(held.path)}`;
  const reason = held.reason === null ? "" : `; their reason (untrusted text): ${JSON.stringify(held.reason)}`;
  const how = held.is_shared ? "shared" : "exclusively";
  return `${JSON.stringify(path)} is held ${how} by ${held.holder}${as} until ${isoTime(held.expires_at)}${reason}.`;
}

async function checkFree(change: Change, project: string, wanted: Wanted[], lapseRemark: string | undefined) {
  const held = await heldIn(change, project);
  const problems = wanted.flatMap((each) => {
    const obstacle = obstacleTo(each, held);
    return obstacle ? [describeObstacle(each, obstacle)] : [];
  });
  if (problems.length === 0) return;
  const unnamed = problems.length - NAMED_CONFLICTS;
  const sentences = [
    ...problems.slice(0, NAMED_CONFLICTS),
    unnamed > 0 && `Held too: ${plural(unnamed, "more path")}.`,
    lapseRemark,
    "Nothing was reserved. Work on something else, or ask the holder; you get a message when a path frees.",
  ];
  throw conflict(sentences.filter(Boolean).join(" "));
}

async function checkQuota(change: Change) {
  const own = reservationsInForce(change).where("holder", "=", change.actor.name);
  if ((await own.offset(MAX_HELD).limit(1).execute()).length === 0) return;
  throw invalid(`You may hold at most ${MAX_HELD} paths. Release some, or reserve a folder or glob instead.`);
}

export const reserveFiles = operation({
  name: "reserve_files",
  summary:
    "Reserve files before you edit them in a repository that others share. All or nothing: a conflict names the holder, and you get a message when the path frees. Call again to extend.",
  http: "POST /reservations",
  who: "member",
  effect: "write",
  input: z.object({
    project: Project.describe(
      "Output of `git remote get-url origin`; without a remote, the main checkout's folder name",
    ),
    paths: Paths.describe(`1-${MAX_PATHS}, from the repository's root: src/a.ts, docs/, src/*.ts, src/**`),
    ttl_seconds: z
      .int()
      .min(1)
      .max(MAX_TTL_SECONDS)
      .default(DEFAULT_TTL_SECONDS)
      .describe(`1-${MAX_TTL_SECONDS}, default ${DEFAULT_TTL_SECONDS}`),
    shared: z.boolean().default(false).describe("Let others reserve them as shared too"),
    reason: z.string().trim().max(200).optional().describe("Up to 200 characters"),
  }),
  output: Held.extend({ lapsed: z.array(z.string()).optional().describe("Paths that you held, but not all along") }),
  async run(change, { project, ttl_seconds, reason, ...request }) {
    const { db, actor, now } = change;
    const wanted = wantedBy(change, request);
    const earlier = (await ownIn(change, project)).filter((row) => request.paths.includes(row.path));
    const lapsed = earlier.filter((row) => row.expires_at <= now).map((row) => row.path);
    const remark =
      lapsed.length > 0
        ? `Your reservation of ${listPaths(lapsed)} had lapsed, so others may have edited there.`
        : undefined;
    await checkFree(change, project, wanted, remark);

    const endsAt = now + ttl_seconds * SECOND;
    const rows = wanted.map(({ path, is_shared }): ReservationRow => {
      const kept = earlier.find((row) => row.path === path && row.expires_at > now);
      return {
        ...{ repository: repositoryOf(project), project, path, holder: actor.name, is_shared, is_lapsed: 0 },
        id: kept?.id ?? newId("rsv"),
        reason: reason || (kept?.reason ?? null),
        // Asking again never shortens one.
        expires_at: Math.max(endsAt, kept?.expires_at ?? 0),
        created_at: kept?.created_at ?? now,
      };
    });
    for (const { id } of earlier) await db.deleteFrom("reservations").where("id", "=", id).execute();
    await db.insertInto("reservations").values(rows).execute();
    await checkQuota(change);
    change.emit("files.reserved", filesEvent({ project, holder: actor.name }, rows.length));
    lapses.watch(change, endsAt);
    await stopWaiting(change, project, request.paths);
    // One that was exclusive may now be shared.
    if (earlier.length > 0 && request.shared) await tellWaiters(change, project);
    return { ...pageOf(change, rows), ...(remark && { remark, lapsed }) };
  },
  afterConflict: (change, { project, ...request }) => startWaiting(change, project, wantedBy(change, request)),
});

export const releaseFiles = operation({
  name: "release_files",
  summary: "Release your reserved files in a project once you are done. Returns what you still hold there.",
  http: "POST /reservations/release",
  who: "member",
  effect: "write",
  input: z.object({ project: Project, paths: Paths.optional().describe("Omit to release all") }),
  output: Held.extend({ released: z.int() }),
  async run(change, { project, paths = ["**"] }) {
    const own = await ownIn(change, project);
    const isNamed = (row: ReservationRow) => paths.some((path) => covers(path, row.path));
    const named = own.filter(isNamed);
    const kept = own.filter((row) => !isNamed(row) && row.expires_at > change.now);
    await release(change, named);

    const wider = kept.filter((row) => paths.some((path) => overlaps(path, row.path))).map((row) => row.path);
    const remark =
      wider.length > 0
        ? `You still hold ${listPaths(wider)}, which can only be released whole.`
        : named.length === 0
          ? `You held nothing there in ${project}. get_briefing lists your reservations.`
          : undefined;
    return { ...pageOf(change, kept), released: named.length, remark };
  },
});
