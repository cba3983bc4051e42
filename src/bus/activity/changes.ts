import { z } from "zod";
import { Limit, Since } from "#kernel";
import { eventsAfter, oldestEventSeq, operation, resolveSince, type View } from "#runtime";
import { headSeq } from "#storage";
import { EventPage, pageOf, SCANNED_PER_PAGE } from "./paging.ts";
import { topicsOf } from "./topics.ts";

export const listChanges = operation({
  name: "list_changes",
  summary:
    "List what changed after a cursor, oldest first, as ids to fetch. Without since, returns the present cursor.",
  http: "GET /changes",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({ since: Since, limit: Limit }),
  output: EventPage,
  run: (view, { since, limit }) => changesSince(view, since, limit),
});

export async function changesSince(view: View, cursor: Since, limit: number): Promise<z.input<typeof EventPage>> {
  const { since, reset } = await resolveSince(view.db, cursor);
  const head = await headSeq(view.db);
  const isPruned = since !== undefined && since + 1 < ((await oldestEventSeq(view.db)) ?? head + 1);
  if (since === undefined || isPruned) return { events: [], cursor: head, more: false, reset: isPruned || reset };
  const topics = await topicsOf(view);
  return pageOf(await eventsAfter(view.db, since, SCANNED_PER_PAGE), { topics, limit, start: since });
}
