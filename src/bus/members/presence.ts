import { SECOND } from "#kernel";
import type { Call } from "#runtime";
import { updateMember } from "./store.ts";

const PRECISION_MS = 30 * SECOND;

/** The command line only borrows a member's name, so it says nothing about whether that member is around. */
export async function notePresence({ actor, services }: Call): Promise<void> {
  if (actor.via === "cli" || actor.via === "server") return;
  if (services.clock() - (actor.lastSeenAt ?? 0) < PRECISION_MS) return;
  await services
    .write(actor, ({ db, now }) => updateMember(db, actor.name, { last_seen_at: now }))
    .catch((err) => services.log.debug({ err }, "cannot record presence"));
}
