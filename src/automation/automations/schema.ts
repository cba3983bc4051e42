import { z } from "zod";
import { isoTime, JsonObject } from "#kernel";
import type { View } from "#runtime";
import { ACTIONS } from "./actions/index.ts";
import { ACTION_TYPES, type AutomationRow, type FiringRow, firingsOf, STATES, STATUSES } from "./store.ts";
import type { Triggers } from "./trigger.ts";

export const common = { who: "member", toolset: "automation" } as const;

export const AutomationName = z.string().trim().min(1).max(200).describe("Up to 200 characters");

export const ActionFields = {
  action_type: z.enum(ACTION_TYPES),
  action_config: JsonObject.optional().describe(
    "run_agent {agent?, prompt?, collections?, tools?, allow_tools?, report_to?}; run_tool {tool, input?}; send_message {to: member or #room, text, kind?}; assign_task {assignee?, room?, title, text?}; add_to_collection {collection}; log {}. Text may hold {{event}} or {{event.some.field}}",
  ),
};

export const ListedAutomation = z.object({
  id: z.string(),
  seq: z.int(),
  name: z.string(),
  owner: z.string(),
  state: z.enum(STATES),
  trigger_type: z.string(),
  action_type: z.enum(ACTION_TYPES),
  when: z.string(),
  does: z.string(),
  next_run_at: z.string().nullable(),
  last_fired_at: z.string().nullable(),
  last_status: z.enum(STATUSES).nullable(),
  created_at: z.string(),
  untrusted: z.boolean(),
});

export const Automation = ListedAutomation.extend({
  trigger_config: JsonObject,
  action_config: JsonObject,
  details: z.record(z.string(), z.string().optional()).describe("For its owner alone, such as a webhook's url"),
});

export async function presentListed(
  { db, actor }: View,
  row: AutomationRow,
): Promise<z.input<typeof ListedAutomation>> {
  const last = await firingsOf(db, row.id)
    .select(["status", "created_at"])
    .orderBy("seq", "desc")
    .limit(1)
    .executeTakeFirst();
  return ListedAutomation.parse({
    ...row,
    when: row.trigger_summary,
    does: ACTIONS[row.action_type].describe(JSON.parse(row.action_config)),
    next_run_at: isoTime(row.due_at),
    last_fired_at: isoTime(last?.created_at ?? null),
    last_status: last?.status ?? null,
    created_at: isoTime(row.created_at),
    untrusted: row.owner !== actor.name,
  });
}

export async function presentAutomation(view: View, triggers: Triggers, row: AutomationRow) {
  const isOwn = row.owner === view.actor.name;
  return {
    ...(await presentListed(view, row)),
    trigger_config: JSON.parse(row.trigger_config),
    action_config: JSON.parse(row.action_config),
    details: (isOwn && triggers.get(row.trigger_type)?.details?.(view, row)) || {},
  } satisfies z.input<typeof Automation>;
}

export const Firing = z.object({
  id: z.string(),
  seq: z.int(),
  automation_id: z.string(),
  about: z.string(),
  status: z.enum(STATUSES),
  outcome: z.string().describe("A hosted agent's answer, what was done, or why nothing was"),
  trial: z.boolean(),
  trusted: z.boolean().describe("False if it began outside the workspace"),
  depth: z.int(),
  run_id: z.string().nullable(),
  review_id: z.string().nullable(),
  created_at: z.string(),
  ended_at: z.string().nullable(),
  untrusted: z.literal(true),
});

export function presentFiring(
  { actor }: View,
  { owner }: Pick<AutomationRow, "owner">,
  row: Omit<FiringRow, "payload" | "result" | "extras">,
) {
  return Firing.parse({
    ...row,
    ...(owner !== actor.name && { about: "", outcome: "" }),
    trial: row.is_trial === 1,
    trusted: row.untrusted === 0,
    created_at: isoTime(row.created_at),
    ended_at: isoTime(row.ended_at),
    untrusted: true,
  });
}
