import { z } from "zod";
import { conflict, Id, Limit, notFound, PageBudget, preview, truncate } from "#kernel";
import { operation, type View } from "#runtime";
import { checkOwner, maySee, requireAutomation } from "./access.ts";
import { fire } from "./firing.ts";
import { askIfUnattended } from "./saving.ts";
import { common, Firing, presentFiring } from "./schema.ts";
import { extrasOf, type FiringRow, findAutomation, findFiring, firingsOf } from "./store.ts";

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

async function requireFiring({ db, actor }: View, id: string) {
  const firing = await findFiring(db, id);
  const automation = firing && (await findAutomation(db, firing.automation_id));
  if (automation && maySee(actor, automation)) return { automation, firing };
  throw notFound(`You can see no firing ${preview(id, 40)}. Take its id from list_firings.`);
}

export const getFiring = operation({
  ...common,
  name: "get_firing",
  summary: "Show one line of an automation's log in full, with its payload and its tool's result as JSON text.",
  http: "GET /firings/:id",
  effect: "read",
  input: z.object({ id: Id }),
  output: Firing.extend({ payload_json: z.string().nullable(), result_json: z.string().nullable() }),
  async run(view, { id }) {
    const { actor } = view;
    const { automation, firing } = await requireFiring(view, id);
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

async function requireFailed(view: View, id: string) {
  const { automation, firing } = await requireFiring(view, id);
  checkOwner(view, automation);
  if (firing.status !== "error") throw conflict(`Only a failed firing can be run again, and that is ${firing.status}.`);
  if (extrasOf(firing).isOnlyLogged)
    throw conflict("That line of the log is about no action, so there is none to run.");
  return { automation, firing };
}

export const retryFiring = operation({
  ...common,
  name: "retry_firing",
  summary:
    "Fire an automation again with the payload of a firing that failed, even if it is off. Gives the new firing.",
  http: "POST /firings/:id/retry",
  effect: "write",
  unlisted: true,
  input: z.object({ id: Id }),
  output: Firing,
  async prepare(session, input) {
    await requireFailed(session, input.id);
    await askIfUnattended(session, "retry_firing", input);
  },
  async run(change, { id }) {
    const { automation, firing } = await requireFailed(change, id);
    const { prompt, run, item } = extrasOf(firing);
    const { depth, untrusted } = change.actor.cause;
    const again = await fire(change, automation.id, {
      ...{ prompt, run, item, about: firing.about, payload: JSON.parse(firing.payload) },
      cause: { depth, untrusted: untrusted || firing.untrusted === 1 },
      isTrial: true,
    });
    return presentFiring(change, automation, again as FiringRow);
  },
});
