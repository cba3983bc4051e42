import { z } from "zod";
import { isoTime } from "#kernel";
import type { View } from "#runtime";
import { canonicalPath, staysInProject } from "./paths.ts";
import { canonicalProject } from "./projects.ts";
import type { ReservationRow } from "./store.ts";

export const Project = z
  .string()
  .trim()
  .max(300)
  .transform(canonicalProject)
  .refine((project) => project !== "", "must name a repository");

export const Path = z
  .string()
  .trim()
  .min(1)
  .max(500)
  .refine(staysInProject, "must be relative to the repository's root, such as src/api.ts")
  .transform(canonicalPath);

export const Reservation = z.object({
  id: z.string(),
  project: z.string(),
  path: z.string(),
  holder: z.string(),
  shared: z.boolean(),
  reason: z.string().nullable(),
  expires_at: z.string(),
  untrusted: z.boolean(),
});

export const presentReservation = ({ actor }: View, row: ReservationRow): z.input<typeof Reservation> => ({
  id: row.id,
  project: row.project,
  path: row.path,
  holder: row.holder,
  shared: row.is_shared === 1,
  reason: row.reason,
  expires_at: isoTime(row.expires_at),
  untrusted: row.holder !== actor.name,
});
