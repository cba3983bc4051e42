import { z } from "zod";
import { requireHostedAgent } from "#assistant/agents";
import { stopRunsOf } from "#assistant/runs";
import { conflict, invalid, Limit, newId, PageBudget, preview } from "#kernel";
import { type Change, operation } from "#runtime";
import { collectionIds } from "#workspace/items";
import { announce, appendCases, checkCases, common } from "./cases.ts";
import { presentSuite } from "./presenting.ts";
import { Cases, StoredCase, Suite, SuiteRef, SuiteSettings } from "./schema.ts";
import { caseFrom, casesIn, findSuite, requireSuite, seesSuites, suiteFrom } from "./store.ts";

const RUNS_SHOWN = 30;

async function save(change: Change, id: string, given: SuiteSettings) {
  const { db, now } = change;
  const { name, target, agent } = given;
  const namesake = await findSuite(change, name);
  if (namesake && namesake.id !== id) throw conflict("Another suite has that name. Choose another.");
  if ((target === "agent") !== (agent !== undefined))
    throw invalid("The agent target needs agent, and no other takes it.");
  if (target === "tool" && given.collections.length > 0) throw invalid("The tool target takes no collections.");
  if (agent) await requireHostedAgent(db, agent);

  const settings = JSON.stringify({ ...given, collections: await collectionIds(change, given.collections) });
  const row = { id, name_key: name.toLowerCase(), updated_at: now, settings };
  await db
    .insertInto("eval_suites")
    .values(row)
    .onConflict((taken) => taken.column("id").doUpdateSet(row))
    .execute();
  return suiteFrom(row);
}

export const createEvalSuite = operation({
  ...common,
  name: "create_eval_suite",
  summary:
    "Make an eval suite: cases that measure the assistant, a hosted agent, document search or a tool. Give its cases here or with add_eval_cases, then call run_eval.",
  http: "POST /evals",
  onRequest: true,
  creates: true,
  argumentAliases: { collection_ids: "collections", sandbox_tools: "dry_run" },
  input: SuiteSettings.extend({ cases: Cases.default([]) }),
  output: Suite,
  prepare: (session, { target, cases }) => checkCases(session, target, cases),
  async run(change, { cases, ...settings }) {
    const suite = await save(change, newId("evs"), settings);
    await appendCases(change, suite.id, cases);
    announce(change, "created", suite.id);
    return presentSuite(change, suite);
  },
});

export const updateEvalSuite = operation({
  ...common,
  name: "update_eval_suite",
  summary:
    "Replace a suite's settings, and its cases if you give any. A setting that you leave out returns to its default.",
  http: "PUT /evals/:id",
  unlisted: true,
  input: z.object({ id: SuiteRef, ...SuiteSettings.shape, cases: Cases.optional() }),
  output: Suite,
  async prepare(session, { id, target, cases }) {
    const suite = await requireSuite(session, id);
    if (!cases && target === suite.settings.target) return;
    const kept = () => casesIn(session.db, suite.id).select("definition").orderBy("place").execute();
    await checkCases(session, target, cases ?? (await kept()).map(caseFrom));
  },
  async run(change, { id, cases, ...settings }) {
    const suite = await save(change, (await requireSuite(change, id)).id, settings);
    if (cases) {
      await change.db.deleteFrom("eval_cases").where("suite_id", "=", suite.id).execute();
      await appendCases(change, suite.id, cases);
    }
    announce(change, "updated", suite.id);
    return presentSuite(change, suite);
  },
});

export const deleteEvalSuite = operation({
  ...common,
  name: "delete_eval_suite",
  summary: "Delete a suite with its cases, and stop its runs. Those that have ended stay.",
  http: "DELETE /evals/:id",
  unlisted: true,
  input: z.object({ id: SuiteRef }),
  output: z.object({ id: z.string(), deleted: z.literal(true) }),
  async run(change, input) {
    const { id } = await requireSuite(change, input.id);
    await stopRunsOf(change, id, "Its suite was deleted.");
    await change.db.deleteFrom("eval_suites").where("id", "=", id).execute();
    announce(change, "deleted", id);
    return { id, deleted: true as const };
  },
});

export const getEvalSuite = operation({
  ...common,
  name: "get_eval_suite",
  summary: `Read a suite with all its cases and its last ${RUNS_SHOWN} runs.`,
  http: "GET /evals/:id",
  effect: "read",
  unlisted: true,
  input: z.object({ id: SuiteRef }),
  output: Suite.extend({ cases: z.array(StoredCase) }),
  async run(view, { id }) {
    const suite = await requireSuite(view, id);
    const rows = await casesIn(view.db, suite.id).selectAll().orderBy("place").execute();
    const cases = rows.map((row) => ({ ...caseFrom(row), id: row.id }));
    return { ...(await presentSuite(view, suite, RUNS_SHOWN)), cases };
  },
});

export const listEvals = operation({
  ...common,
  name: "list_evals",
  summary: "List the eval suites by name, each with its latest run. Only an administrator sees any.",
  http: "GET /evals",
  who: "member",
  effect: "read",
  input: z.object({ offset: z.int().min(0).default(0).describe("How many to skip"), limit: Limit }),
  output: z.object({ suites: z.array(Suite), more: z.boolean() }),
  async run(view, { offset, limit }) {
    if (!(await seesSuites(view))) return { suites: [], more: false };
    const page = view.db.selectFrom("eval_suites").selectAll().orderBy("name_key").offset(offset);
    const suites = [];
    for (const row of await page.limit(limit + 1).execute()) {
      const suite = await presentSuite(view, suiteFrom(row));
      suites.push({ ...suite, rubric: suite.rubric && preview(suite.rubric) });
    }
    const { rows, more } = new PageBudget(view.actor, limit).take(suites);
    return { suites: rows, more };
  },
});
