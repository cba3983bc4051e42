import { actsForAdmin } from "#bus/members";
import { notFound, preview } from "#kernel";
import type { View } from "#runtime";
import type { Db, Flag } from "#storage";
import type { Case, SuiteSettings } from "./schema.ts";

interface SuiteRow {
  id: string;
  /** Its name in lower case. */
  name_key: string;
  updated_at: number;
  /** JSON, with collections by id. */
  settings: string;
}

/** One for each case, made when the run starts. All but the definition is null until the run reaches it. */
export interface ResultRow {
  run_id: string;
  place: number;
  passed: Flag | null;
  baseline_passed: Flag | null;
  score: number | null;
  /** These two are of the answer, without the judge. */
  cost_usd: number | null;
  ms: number | null;
  error: string | null;
  /** JSON. */
  findings: string | null;
  /** The case as it was then. */
  definition: string;
}

declare module "#storage" {
  interface Tables {
    eval_suites: SuiteRow;
    eval_cases: { id: string; suite_id: string; place: number; definition: string };
    eval_results: ResultRow;
  }
}

export const suiteFrom = (row: SuiteRow) => ({ ...row, settings: JSON.parse(row.settings) as SuiteSettings });
export type StoredSuite = ReturnType<typeof suiteFrom>;

export const caseFrom = ({ definition }: { definition: string }): Case => JSON.parse(definition);

/** Administrators, also by their keys, unless others will see what is read. */
export const seesSuites = async (view: View) => (view.actor.company ? view.actor.isAdmin : actsForAdmin(view));

export async function findSuite(view: View, idOrName: string): Promise<StoredSuite | undefined> {
  if (!(await seesSuites(view))) return undefined;
  const row = await view.db
    .selectFrom("eval_suites")
    .selectAll()
    .where((suite) => suite("id", "=", idOrName).or("name_key", "=", idOrName.toLowerCase()))
    .orderBy("id")
    .executeTakeFirst();
  return row && suiteFrom(row);
}

export async function requireSuite(view: View, idOrName: string): Promise<StoredSuite> {
  const suite = await findSuite(view, idOrName);
  if (suite) return suite;
  throw notFound(`There is no eval suite ${preview(idOrName, 40)}. Take its id or name from list_evals.`);
}

export const casesIn = (db: Db, suiteId: string) => db.selectFrom("eval_cases").where("suite_id", "=", suiteId);

export async function countCases(db: Db, suiteId: string): Promise<number> {
  const counted = casesIn(db, suiteId).select(({ fn }) => fn.countAll().as("count"));
  return Number((await counted.executeTakeFirstOrThrow()).count);
}
