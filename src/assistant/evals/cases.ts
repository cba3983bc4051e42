import { z } from "zod";
import { jsonIn } from "#assistant/completions";
import { Id, invalid, newId, notFound } from "#kernel";
import { ADMINS, type Change, operation, type Session } from "#runtime";
import { suits, type Target } from "./assertions.ts";
import { Case, Cases, MAX_CASES, SuiteRef, ToolCall } from "./schema.ts";
import { casesIn, countCases, requireSuite } from "./store.ts";
import { isTestable } from "./targets.ts";

const MAX_QUERY_CHARS = 1000;

export const common = { who: "admin", toolset: "assistant", effect: "write" } as const;
export const SUITE_ALIASES = { suite_id: "id", suite: "id" };

export const announce = ({ emit }: Change, verb: string, suiteId: string) =>
  emit(`eval.${verb}`, { subject: suiteId, audience: [ADMINS] });

/** Refuses a case that could never pass or never fail, such as one that forbids a tool by a mistyped name. */
export async function checkCases({ dispatcher, actor }: Session, target: Target, cases: readonly Case[]) {
  const tools = new Map((await dispatcher.listedFor({ ...actor, isAdmin: true })).map((tool) => [tool.name, tool]));
  for (const [index, { input, assertions }] of cases.entries()) {
    const refuse = (problem: string) => invalid(`Case ${index + 1}: ${problem} Nothing was saved.`);
    const call = target === "tool" ? jsonIn(input, ToolCall) : undefined;
    const misfit = assertions.find((assertion) => !suits(assertion, target));
    if (misfit) throw refuse(`${misfit.type} does not apply to the ${target} target.`);
    if (target === "rag" && input.length > MAX_QUERY_CHARS)
      throw refuse(`a query has at most ${MAX_QUERY_CHARS} characters.`);
    if (target === "tool" && !call) throw refuse('its input must be JSON such as {"tool":"list_todos","input":{}}.');

    for (const name of [call, ...assertions].flatMap((each) => each?.tool ?? []))
      if (!tools.has(name)) throw refuse((await dispatcher.unknownTool(name, actor)).message);
    const called = call && tools.get(call.tool);
    if (called && !isTestable(called))
      throw refuse(`${called.name} handles secrets or a member's own mail and claims.`);
  }
}

export async function appendCases({ db }: Change, suite_id: string, cases: readonly Case[]): Promise<string[]> {
  const count = await countCases(db, suite_id);
  if (count + cases.length > MAX_CASES)
    throw invalid(`A suite holds at most ${MAX_CASES} cases, and this one has ${count}. Make another suite.`);
  const rows = cases.map((each, index) => ({
    id: newId("evc"),
    suite_id,
    place: count + index + 1,
    definition: JSON.stringify(each),
  }));
  if (rows.length > 0) await db.insertInto("eval_cases").values(rows).execute();
  return rows.map(({ id }) => id);
}

export const addEvalCases = operation({
  ...common,
  name: "add_eval_cases",
  summary:
    "Add many cases to an eval suite at once. A case passes if all its assertions hold and, where it has a reference or a rubric, the judge agrees.",
  http: "POST /evals/:id/cases",
  onRequest: true,
  creates: true,
  argumentAliases: SUITE_ALIASES,
  input: z.object({ id: SuiteRef, cases: Cases.min(1) }),
  output: z.object({ case_ids: z.array(z.string()), case_count: z.int() }),
  prepare: async (session, { id, cases }) =>
    checkCases(session, (await requireSuite(session, id)).settings.target, cases),
  async run(change, input) {
    const { id } = await requireSuite(change, input.id);
    const case_ids = await appendCases(change, id, input.cases);
    announce(change, "updated", id);
    return { case_ids, case_count: await countCases(change.db, id) };
  },
});

const CaseRef = { id: SuiteRef, case_id: Id };

async function requireCase(change: Change, { id, case_id }: { id: string; case_id: string }) {
  const suite = await requireSuite(change, id);
  const row = await casesIn(change.db, suite.id).selectAll().where("id", "=", case_id).executeTakeFirst();
  if (!row) throw notFound("This suite has no such case. Take its id from get_eval_suite.");
  return row;
}

export const updateEvalCase = operation({
  ...common,
  name: "update_eval_case",
  summary: "Replace one case. Runs that have started keep it as it was.",
  http: "PUT /evals/:id/cases/:case_id",
  unlisted: true,
  input: z.object({ ...CaseRef, ...Case.shape }),
  output: z.object({ case_id: z.string() }),
  prepare: async (session, given) =>
    checkCases(session, (await requireSuite(session, given.id)).settings.target, [given]),
  async run(change, { id, case_id, ...given }) {
    const { suite_id } = await requireCase(change, { id, case_id });
    await change.db
      .updateTable("eval_cases")
      .set({ definition: JSON.stringify(given) })
      .where("id", "=", case_id)
      .execute();
    announce(change, "updated", suite_id);
    return { case_id };
  },
});

export const deleteEvalCase = operation({
  ...common,
  name: "delete_eval_case",
  summary: "Delete one case. Its results in earlier runs stay.",
  http: "DELETE /evals/:id/cases/:case_id",
  unlisted: true,
  input: z.object(CaseRef),
  output: z.object({ case_id: z.string() }),
  async run(change, input) {
    const { id, suite_id, place } = await requireCase(change, input);
    await change.db.deleteFrom("eval_cases").where("id", "=", id).execute();
    await change.db
      .updateTable("eval_cases")
      .set((row) => ({ place: row("place", "-", 1) }))
      .where("suite_id", "=", suite_id)
      .where("place", ">", place)
      .execute();
    announce(change, "updated", suite_id);
    return { case_id: id };
  },
});
