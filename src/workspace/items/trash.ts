import { z } from "zod";
import { conflict, type Route } from "#kernel";
import { operation, type View } from "#runtime";
import { archiveItem, destroyItem, restoreItem } from "./changes.ts";
import { type Kind, toolsetOf } from "./kind.ts";
import { findVisible, requireItem } from "./references.ts";
import { ItemRef } from "./schema.ts";

/** In use or in the trash. Destroying cannot be undone, so a name that fits one of each is not guessed at. */
async function requireWherever(view: View, kind: Kind, ref: string) {
  const trashed = await findVisible(view, kind, ref, { archived: true });
  if (!trashed) return requireItem(view, kind, ref);
  const inUse = await findVisible(view, kind, ref);
  if (inUse) throw conflict(`That names both ${inUse.id} and ${trashed.id}, which is in the trash. Give the id.`);
  return trashed;
}

/** A kind's own tool for deleting, under the name and route that its users know. */
export const deletion = <const Name extends string, const Http extends Route>(kind: Kind, name: Name, http: Http) =>
  operation({
    name,
    summary: `Move one ${kind.noun} of yours to the trash, from where it can be restored. With permanent, destroy it.`,
    http,
    who: "member",
    effect: "write",
    toolset: toolsetOf(kind),
    input: z.object({ id: ItemRef, permanent: z.boolean().default(false) }),
    output: z.object({ id: z.string(), deleted: z.literal(true), permanent: z.boolean() }),
    async run(change, { id, permanent }) {
      const item = await (permanent ? requireWherever : requireItem)(change, kind, id);
      await (permanent ? destroyItem : archiveItem)(change, kind, item);
      return { id: item.id, deleted: true as const, permanent };
    },
  });

export const restoration = <const Name extends string, const Http extends Route>(kind: Kind, name: Name, http: Http) =>
  operation({
    name,
    summary: `Take one ${kind.noun} of yours back out of the trash.`,
    http,
    who: "member",
    effect: "write",
    toolset: toolsetOf(kind),
    input: z.object({ id: ItemRef }),
    output: z.object({ id: z.string(), restored: z.literal(true) }),
    async run(change, { id }) {
      const item = await restoreItem(change, kind, await requireItem(change, kind, id, { archived: true }));
      return { id: item.id, restored: true as const };
    },
  });
