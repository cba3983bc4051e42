// Each member has their own marks, so an agent that works through shared mail hides none of it from a person.
import { expressionBuilder } from "kysely";
import { z } from "zod";
import { Id, invalid } from "#kernel";
import { type Change, memberTopic, operation, type View } from "#runtime";
import type { Tables } from "#storage";
import { MAX_AT_ONCE, requireItem, visibleItems } from "#workspace/items";
import { inboundMessage, SOURCES } from "./kind.ts";

declare module "#storage" {
  interface Tables {
    inbound_reads: { item_id: string; member: string };
  }
}

/** A condition on `items`. */
export function isUnreadBy({ actor }: View) {
  const item = expressionBuilder<Tables, "items">();
  const marks = item.selectFrom("inbound_reads").select("item_id").whereRef("item_id", "=", "items.id");
  return item.not(item.exists(marks.where("member", "=", actor.name)));
}

export async function readAmong({ db, actor }: View, ids: string[]): Promise<Set<string>> {
  const marks = db.selectFrom("inbound_reads").select("item_id").where("member", "=", actor.name);
  const rows = ids.length > 0 ? await marks.where("item_id", "in", ids).execute() : [];
  return new Set(rows.map(({ item_id }) => item_id));
}

async function namedMessages(change: Change, refs: string[]) {
  if (refs.length === 0) throw invalid("Give the messages as ids, or set all.");
  const ids = [];
  for (const ref of refs) ids.push((await requireItem(change, inboundMessage, ref)).id);
  return visibleItems(change, [inboundMessage], { isNarrowed: true }).where("items.id", "in", ids);
}

export const markMessages = operation({
  name: "mark_inbound_messages",
  summary: "Mark incoming messages from list_messages or check_email as read or unread, for you alone.",
  http: "POST /inbound-messages/mark",
  who: "member",
  effect: "write",
  toolset: "workspace",
  input: z.object({
    ids: z.array(Id).max(MAX_AT_ONCE).default([]).describe(`Up to ${MAX_AT_ONCE}`),
    all: z.boolean().default(false).describe("Or every one that you can see"),
    source: z.enum(SOURCES).optional().describe("Only those from this source"),
    read: z.boolean().default(true).describe("false marks them unread"),
  }),
  output: z.object({ marked: z.int().describe("How many were not so already") }),
  async run(change, { ids, all, source, read }) {
    const { db, actor } = change;
    let chosen = all ? visibleItems(change, [inboundMessage]) : await namedMessages(change, ids);
    if (source) chosen = chosen.where("facet", "=", source);
    change.emit("inbound_marks.changed", { subject: actor.name, audience: [memberTopic(actor.name)] });

    if (!read) {
      const own = db.deleteFrom("inbound_reads").where("member", "=", actor.name);
      const { numDeletedRows } = await own.where("item_id", "in", chosen.select("items.id")).executeTakeFirstOrThrow();
      return { marked: Number(numDeletedRows) };
    }
    const marks = chosen.where(isUnreadBy(change)).select((row) => ["items.id", row.val(actor.name).as("member")]);
    const inserting = db.insertInto("inbound_reads").columns(["item_id", "member"]).expression(marks);
    return { marked: Number((await inserting.executeTakeFirstOrThrow()).numInsertedOrUpdatedRows) };
  },
});
