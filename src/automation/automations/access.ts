import { actorFor, findMember } from "#bus/members";
import { type Actor, type Cause, forbidden, notFound, preview } from "#kernel";
import type { View } from "#runtime";
import type { Db } from "#storage";
import { type AutomationRow, findAutomation } from "./store.ts";

/** Administrators see every automation, so that they can stop one. What it was given and gave is its owner's alone. */
export const maySee = (actor: Actor, { owner }: AutomationRow) => actor.isAdmin || owner === actor.name;

export async function requireAutomation({ db, actor }: View, id: string): Promise<AutomationRow> {
  const automation = await findAutomation(db, id);
  if (automation && maySee(actor, automation)) return automation;
  throw notFound(`You can see no automation ${preview(id, 40)}. Take its id from list_automations.`);
}

/** Whoever changes or fires it acts in its owner's name, which not even an administrator may. */
export function checkOwner({ actor }: View, { owner }: AutomationRow): void {
  if (owner !== actor.name)
    throw forbidden(`Only its owner (${owner}) can do that. You can switch it off or delete it.`);
}

/** An automation has the rights of its owner's key: never a person's, never an administrator's. */
export async function ownerActor(db: Db, name: string, cause?: Cause): Promise<Actor | undefined> {
  const member = await findMember(db, name);
  if (member?.revoked_at !== null) return undefined;
  const actor = actorFor(member, "key");
  // A firing is no sign that its owner is around.
  return { ...actor, presenceDueAt: Number.POSITIVE_INFINITY, cause: cause ?? actor.cause };
}
