import { z } from "zod";
import { Id, Limit, notFound, PageBudget, preview, truncate } from "#kernel";
import { operation } from "#runtime";
import { maySee, requireAutomation } from "./access.ts";
import { common, Firing, presentFiring } from "./schema.ts";
import { findAutomation, findFiring, firingsOf } from "./store.ts";

const LISTED_OUTCOME_CHARS = 300;
const MODELS_PAYLOAD_CHARS = 10_000;

export const listFirings = operation({
  ...common,
  name: "list_firings",
  summary: "Read an automation's log, newest first. While more is true, pass the last seq as before.",
  http: "GET /automations/:id/firings",
  effect: "read",
  input: z.object({ id: Id, before: z.int().min(0).optional(), limit: Limit }),
  output: z.object({ firings: z.array(Firing), more: z.boolean() }),
  async run(view, { id, before = Number.MAX_SAFE_INTEGER, limit }) {
    const automation = await requireAutomation(view, id);
    const rows = await firingsOf(view.db, id)
      .select(["seq", "id", "automation_id", "key", "about", "status", "is_trial", "depth", "untrusted"])
      .select(["due_at", "run_id", "review_id", "created_at", "ended_at", "outcome"])
      .where("seq", "<", before)
      .orderBy("seq", "desc")
      .limit(limit + 1)
      .execute();
    const page = new PageBudget(view.actor, limit).take(
      rows.map((row) =>
        presentFiring(view, automation, { ...row, outcome: preview(row.outcome, LISTED_OUTCOME_CHARS) }),
      ),
    );
    return { firings: page.rows, more: page.more };
  },
});

export const getFiring = operation({
  ...common,
  name: "get_firing",
  summary: "Show one line of an automation's log in full, with its payload and its tool's result as JSON text.",
  http: "GET /firings/:id",
  effect: "read",
  input: z.object({ id: Id }),
  output: Firing.extend({ payload_json: z.string().nullable(), result_json: z.string().nullable() }),
  async run(view, { id }) {
    const { db, actor } = view;
    const firing = await findFiring(db, id);
    const automation = firing && (await findAutomation(db, firing.automation_id));
    if (!automation || !maySee(actor, automation))
      throw notFound(`You can see no firing ${preview(id, 40)}. Take its id from list_firings.`);
    const shown = (json: string | null) =>
      json === null || automation.owner !== actor.name
        ? null
        : actor.isPerson
          ? json
          : truncate(json, MODELS_PAYLOAD_CHARS);
    return {
      ...presentFiring(view, automation, firing),
      payload_json: shown(firing.payload),
      result_json: shown(firing.result),
    };
  },
});
