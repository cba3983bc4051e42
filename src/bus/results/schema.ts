import { z } from "zod";
import { Decision, latestDecision } from "#bus/reviews";
import { isoTime, JsonObject } from "#kernel";
import type { View } from "#runtime";
import { CardKind } from "./cards.ts";
import { type ResultRow, titleOfResult } from "./store.ts";

export const OneResult = z.object({
  result: z.object({
    id: z.string(),
    status: z.enum(["pending", "approved", "changes_requested"]),
    version: z.int(),
    room: z.string(),
    author: z.string(),
    kind: CardKind,
    title: z.string(),
    payload: JsonObject,
    note: z.string().nullable(),
    task_id: z.string().nullable(),
    plan_id: z.string().nullable(),
    decision: Decision.nullable(),
    created_at: z.string(),
    untrusted: z.boolean(),
  }),
});

export async function oneResult({ db, actor }: View, row: ResultRow): Promise<z.input<typeof OneResult>> {
  const decision = await latestDecision(db, row.id);
  const untrusted = row.author !== actor.name || decision !== null;
  const card = { title: titleOfResult(row), payload: JSON.parse(row.payload) };
  return { result: { ...row, ...card, decision, created_at: isoTime(row.created_at), untrusted } };
}
