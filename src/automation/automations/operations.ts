import { z } from "zod";
import { stopRunsOf } from "#assistant/runs";
import { withdrawReview } from "#bus/reviews";
import { Id, JsonObject, Limit, Name, PageBudget, paused } from "#kernel";
import { operation, validate } from "#runtime";
import { checkOwner, requireAutomation } from "./access.ts";
import { agentOf } from "./actions/agent.ts";
import { fire } from "./firing.ts";
import { announce, PAUSED } from "./pausing.ts";
import { askIfUnattended, requireTrigger, saveAutomation, vetAction } from "./saving.ts";
import {
  ActionFields,
  Automation,
  AutomationName,
  common,
  Firing,
  ListedAutomation,
  presentAutomation,
  presentFiring,
  presentListed,
} from "./schema.ts";
import type { FiringRow } from "./store.ts";
import type { Triggers } from "./trigger.ts";
import { withdrawHeld } from "./working.ts";

export const listAutomations = operation({
  ...common,
  name: "list_automations",
  summary:
    "List your listeners, schedules and webhooks, newest first. While more is true, pass the last seq as before.",
  http: "GET /automations",
  effect: "read",
  input: z.object({
    trigger_type: z.string().max(50).optional().describe("Such as listener, schedule or webhook"),
    agent: Name.optional().describe("Only those that run this hosted agent"),
    before: z.int().min(0).optional(),
    limit: Limit,
  }),
  output: z.object({ automations: z.array(ListedAutomation), more: z.boolean() }),
  async run(view, { trigger_type, agent, before = Number.MAX_SAFE_INTEGER, limit }) {
    const { db, actor } = view;
    let query = db.selectFrom("automations").selectAll().where("seq", "<", before).orderBy("seq", "desc");
    if (!actor.isAdmin) query = query.where("owner", "=", actor.name);
    if (trigger_type) query = query.where("trigger_type", "=", trigger_type);
    query = agent ? query.where("action_type", "=", "run_agent") : query.limit(limit + 1);
    const rows = (await query.execute()).filter((row) => !agent || agentOf(row) === agent).slice(0, limit + 1);
    const page = new PageBudget(actor, limit).take(await Promise.all(rows.map((row) => presentListed(view, row))));
    return { automations: page.rows, more: page.more };
  },
});

export const getAutomation = (triggers: Triggers) =>
  operation({
    ...common,
    name: "get_automation",
    summary: "Show one automation in full: its trigger, its action and, for a webhook, its address.",
    http: "GET /automations/:id",
    effect: "read",
    sensitive: true,
    input: z.object({ id: Id }),
    output: Automation,
    run: async (view, { id }) => presentAutomation(view, triggers, await requireAutomation(view, id)),
  });

export const updateAutomation = (triggers: Triggers) =>
  operation({
    ...common,
    name: "update_automation",
    summary: "Change an automation, or switch it on or off. What you leave out stays. A config is replaced whole.",
    http: "PATCH /automations/:id",
    effect: "write",
    sensitive: true,
    input: z.object({
      id: Id,
      name: AutomationName.optional(),
      enabled: z.boolean().optional(),
      trigger_config: JsonObject.optional().describe("As get_automation shows it"),
      action_type: ActionFields.action_type.optional(),
      action_config: JsonObject.optional(),
    }),
    output: Automation,
    async prepare(session, input) {
      const { id, enabled, name, trigger_config, action_type, action_config } = input;
      const before = await requireAutomation(session, id);
      const trigger = requireTrigger(triggers, before.trigger_type);
      if (!(enabled || name || trigger_config || action_type || action_config)) return { trigger };

      checkOwner(session, before);
      const config = trigger_config && validate(trigger.config, trigger_config, ["trigger_config"]);
      const type = action_type ?? before.action_type;
      const given = action_config ?? (type === before.action_type ? JSON.parse(before.action_config) : {});
      const action = (action_type || action_config) && (await vetAction(session, trigger, type, given));
      await askIfUnattended(session, "update_automation", input);
      return { trigger, patch: { config, ...action } };
    },
    async run(change, { id, name, enabled }, { trigger, patch }) {
      const before = await requireAutomation(change, id);
      if (before.state === "paused" && enabled !== undefined && !change.actor.isPerson)
        throw paused("This automation waits in Needs you. Mend what failed; a person then switches it on again.");
      return presentAutomation(
        change,
        triggers,
        await saveAutomation(change, trigger, before, { ...patch, name, enabled }),
      );
    },
  });

export const deleteAutomation = operation({
  ...common,
  name: "delete_automation",
  summary: "Delete an automation and its log for good, and stop its runs.",
  http: "DELETE /automations/:id",
  effect: "write",
  input: z.object({ id: Id }),
  output: z.object({ id: z.string() }),
  async run(change, { id }) {
    const automation = await requireAutomation(change, id);
    await withdrawHeld(change, id);
    await change.db.deleteFrom("automations").where("id", "=", id).execute();
    await stopRunsOf(change, id, "Its automation was deleted.");
    await withdrawReview(change, PAUSED, id);
    announce(change, "deleted", automation);
    return { id };
  },
});

export const tryAutomation = (triggers: Triggers) =>
  operation({
    ...common,
    name: "try_automation",
    summary:
      "Fire an automation once now, even if it is off. Its action really happens. Read the outcome with get_firing.",
    http: "POST /automations/:id/try",
    effect: "write",
    input: z.object({
      id: Id,
      payload: JsonObject.optional().describe("Default for a listener: the latest event that matches"),
    }),
    output: Firing,
    async prepare(session, input) {
      const automation = await requireAutomation(session, input.id);
      checkOwner(session, automation);
      const occasion = await requireTrigger(triggers, automation.trigger_type).sample(
        session,
        automation,
        input.payload,
      );
      await askIfUnattended(session, "try_automation", input);
      return occasion;
    },
    async run(change, { id }, occasion) {
      const automation = await requireAutomation(change, id);
      const { depth, untrusted } = change.actor.cause;
      const cause = { depth, untrusted: untrusted || occasion.cause.untrusted };
      const firing = await fire(change, id, { ...occasion, cause, key: undefined, isTrial: true });
      return presentFiring(change, automation, firing as FiringRow);
    },
  });
