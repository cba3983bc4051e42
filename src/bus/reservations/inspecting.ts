import { z } from "zod";
import { sendDirect } from "#bus/conversations";
import { requireMember } from "#bus/members";
import { Id, Limit, Name, notFound, PageBudget } from "#kernel";
import { operation } from "#runtime";
import { release } from "./ending.ts";
import { canonicalPath, overlaps } from "./paths.ts";
import { Project, presentReservation, Reservation } from "./schema.ts";
import { heldIn, obstacleTo, reservationsInForce } from "./store.ts";

export const checkFiles = operation({
  name: "check_files",
  summary: "Find which of these files you may not change, because another member holds them. The guard asks this.",
  http: "POST /reservations/check",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({ project: Project, files: z.array(z.string().min(1).max(4096)).max(200) }),
  output: z.object({ conflicts: z.array(z.object({ file: z.string(), reservation: Reservation })) }),
  async run(view, { project, files }) {
    const member = view.actor.name;
    const held = await heldIn(view, project);
    const conflicts = files.flatMap((file) => {
      const path = canonicalPath(file);
      // Those who share a file may all change it.
      const isSharing = held.some((row) => row.holder === member && overlaps(row.path, path));
      const obstacle = obstacleTo({ member, path, is_shared: isSharing ? 1 : 0 }, held);
      return obstacle ? [{ file, reservation: presentReservation(view, obstacle) }] : [];
    });
    return { conflicts };
  },
});

export const listReservations = operation({
  name: "list_reservations",
  summary: "List who holds which files, by project and path.",
  http: "GET /reservations",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({
    project: Project.optional(),
    holder: Name.optional(),
    limit: Limit,
    offset: z.int().min(0).default(0).describe("next_offset of the last page"),
  }),
  output: z.object({ reservations: z.array(Reservation), more: z.boolean(), next_offset: z.int().optional() }),
  async run(view, { project, holder, limit, offset }) {
    const held = project === undefined ? await reservationsInForce(view).execute() : await heldIn(view, project);
    const found = held.filter((row) => row.holder === (holder ?? row.holder)).slice(offset, offset + limit + 1);
    const { rows, more } = new PageBudget(view.actor, limit).take(found.map((row) => presentReservation(view, row)));
    return { reservations: rows, more, ...(more && { next_offset: offset + rows.length }) };
  },
});

export const releaseReservation = operation({
  name: "release_reservation",
  summary: "End anyone's reservation now. Its holder is told, and so is whoever waits for the path.",
  http: "POST /reservations/:id/release",
  who: "person",
  effect: "write",
  input: z.object({ id: Id }),
  output: z.object({ id: z.string(), released: z.literal(true) }),
  async run(change, { id }) {
    const row = await reservationsInForce(change).where("id", "=", id).executeTakeFirst();
    if (!row) throw notFound("That reservation has already ended.");
    await release(change, [row]);
    if (row.holder !== change.actor.name) {
      const text = `Released your reservation of ${JSON.stringify(row.path)} in ${row.project}. Reserve it again before you edit there.`;
      await sendDirect(change, { to: await requireMember(change.db, row.holder), kind: "note", text });
    }
    return { id, released: true as const };
  },
});
