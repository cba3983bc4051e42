import { memberRevoked } from "#bus/members";
import { type Change, deadlineSweep, EVERYONE, on, prunes } from "#runtime";
import type { ReservationRow } from "./store.ts";
import { tellWaiters } from "./waiting.ts";

export const filesEvent = ({ project, holder }: Pick<ReservationRow, "project" | "holder">, count: number) => ({
  subject: project,
  audience: [EVERYONE],
  data: { holder, count },
});

/** Ends one member's reservations in one repository. */
export async function release(change: Change, rows: readonly ReservationRow[]): Promise<void> {
  const [first] = rows;
  if (!first) return;
  const ids = rows.map(({ id }) => id);
  await change.db.deleteFrom("reservations").where("id", "in", ids).execute();
  change.emit("files.released", filesEvent(first, rows.length));
  await tellWaiters(change, first.project);
}

/** Only announces the end: the clock has already freed the path. */
export const lapses = deadlineSweep({
  kind: "reservations.announce_lapses",
  upcoming: ({ db }, limit) =>
    db.selectFrom("reservations").selectAll().where("is_lapsed", "=", 0).orderBy("expires_at").limit(limit).execute(),
  deadlineOf: (row) => row.expires_at,
  async expire(change, row) {
    // Those that were reserved together lapse together, as one event.
    const { numUpdatedRows } = await change.db
      .updateTable("reservations")
      .set({ is_lapsed: 1 })
      .where((each) => each.and({ holder: row.holder, project: row.project, is_lapsed: 0 }))
      .where("expires_at", "<=", change.now)
      .executeTakeFirstOrThrow();
    if (!numUpdatedRows) return;
    change.emit("files.lapsed", filesEvent(row, Number(numUpdatedRows)));
    await tellWaiters(change, row.project);
  },
});

export const endings = [
  on(memberRevoked, async (change, { name }) => {
    await change.db.deleteFrom("reservation_waits").where("member", "=", name).execute();
    const rows = await change.db.selectFrom("reservations").selectAll().where("holder", "=", name).execute();
    for (const project of new Set(rows.map((row) => row.project))) {
      await release(
        change,
        rows.filter((row) => row.project === project),
      );
    }
  }),
  prunes("reservations", ["id"], (row, { cutoff }) => row("is_lapsed", "=", 1).and("expires_at", "<", cutoff)),
];
