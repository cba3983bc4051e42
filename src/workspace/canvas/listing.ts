import type { z } from "zod";
import type { Session } from "#runtime";
import { LISTED_COLUMNS, type Listing, matchingItems, pageOfItems, presentItems } from "#workspace/items";
import type { CanvasKind } from "./kind.ts";

/** A page of one kind's canvases, latest change first. */
export async function listCanvases(session: Session, kind: CanvasKind, input: z.output<z.ZodObject<typeof Listing>>) {
  const { query } = await matchingItems(session, [kind], input);
  return pageOfItems(session, kind, query.select(LISTED_COLUMNS).orderBy("seq", "desc"), input, presentItems);
}
