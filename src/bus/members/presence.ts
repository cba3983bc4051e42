import { SECOND } from "#kernel";
import { type Call, hook } from "#runtime";
import { type MemberRow, updateMember } from "./store.ts";

/** A member's calls are recorded at most this often, so that nearly all of them write nothing. */
export const PRESENCE_STEP_MS = 30 * SECOND;

export const memberSeen = hook<MemberRow>("member seen");

export const presenceDueAt = ({ last_seen_at, presence_step_ms }: MemberRow) =>
  (last_seen_at ?? 0) + (presence_step_ms ?? PRESENCE_STEP_MS);

/** The command line only borrows a member's name, so it says nothing about whether that member is around. */
export async function notePresence({ actor, operation, services }: Call): Promise<void> {
  if (actor.via === "cli" || actor.via === "server" || operation.unattended) return;
  if (services.clock() < actor.presenceDueAt) return;
  await services
    .write(actor, async ({ db, now, trigger }) =>
      trigger(memberSeen, await updateMember(db, actor.name, { last_seen_at: now })),
    )
    .catch((err) => services.log.debug({ err }, "cannot record presence"));
}
