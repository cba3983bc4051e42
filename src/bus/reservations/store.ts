import type { View } from "#runtime";
import type { Flag } from "#storage";
import { overlaps } from "./paths.ts";
import { isSameProject, repositoryOf } from "./projects.ts";

export interface ReservationRow {
  id: string;
  /** The last part of `project`, which all of its spellings share. */
  repository: string;
  project: string;
  path: string;
  holder: string;
  is_shared: Flag;
  reason: string | null;
  /** Its end has been announced. The row stays a while, so that a holder who comes back can be told. */
  is_lapsed: Flag;
  expires_at: number;
  created_at: number;
}

/** A path that `member` was refused, and has not yet been told is free. */
export interface WaitRow extends Pick<ReservationRow, "id" | "repository" | "project" | "path" | "is_shared"> {
  member: string;
  refused_by: string;
  created_at: number;
}

declare module "#storage" {
  interface Tables {
    reservations: ReservationRow;
    reservation_waits: WaitRow;
  }
}

/** The clock alone ends a reservation, so none outlives its time while a job is late. Every member may see them all. */
export const reservationsInForce = ({ db, now }: View) =>
  db.selectFrom("reservations").selectAll().where("expires_at", ">", now).orderBy("project").orderBy("path");

export async function heldIn(view: View, project: string): Promise<ReservationRow[]> {
  const rows = await reservationsInForce(view).where("repository", "=", repositoryOf(project)).execute();
  return rows.filter((row) => isSameProject(row.project, project));
}

/** The caller's own, with those that have lapsed. */
export async function ownIn({ db, actor }: View, project: string): Promise<ReservationRow[]> {
  const own = db.selectFrom("reservations").selectAll().where("holder", "=", actor.name);
  const rows = await own.where("repository", "=", repositoryOf(project)).orderBy("path").execute();
  return rows.filter((row) => isSameProject(row.project, project));
}

export type Wanted = Pick<WaitRow, "member" | "path" | "is_shared">;

/** Another member's reservation that keeps this one from being granted. Of several, the one that ends last. */
export function obstacleTo(wanted: Wanted, held: readonly ReservationRow[]): ReservationRow | undefined {
  return held
    .filter((row) => row.holder !== wanted.member && !(row.is_shared && wanted.is_shared))
    .filter((row) => overlaps(row.path, wanted.path))
    .sort((a, b) => b.expires_at - a.expires_at)[0];
}
