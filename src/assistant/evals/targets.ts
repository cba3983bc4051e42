import { jsonIn } from "#assistant/completions";
import { type Assignment, conductOf, RunFailure, runsDry, type Work } from "#assistant/runs";
import { LOAD_TOOLS, servesRuns } from "#assistant/tools";
import { BusError, renderResult } from "#kernel";
import type { Operation } from "#runtime";
import { Rankings, USUAL_PASSAGES } from "#workspace/documents";
import type { Observed } from "./assertions.ts";
import { type Findings, type SuiteSettings, ToolCall } from "./schema.ts";

/** What one run of a suite is given. */
export interface Trial extends SuiteSettings {
  model: string | null;
}

export interface Answered extends Observed {
  calls: (Observed["calls"][number] & Findings["calls"][number])[];
  /** What vectors alone would have found. */
  baseline?: Observed["sources"] | undefined;
  /** Why there is no output. */
  error?: string | undefined;
  agent_run_id?: string;
  cost_usd: number;
  ms: number;
}

const NOTHING = { output: "", calls: [], sources: [], cost_usd: 0, ms: 0 } satisfies Answered;

export const asksAgent = ({ target }: SuiteSettings) => target === "chat" || target === "agent";

/** Results are shown to every administrator, so none may hold a secret. */
export const isTestable = (tool: Operation) => servesRuns(tool) && !tool.unlisted && !tool.sensitive;

export const assignmentFor = ({ agent, model, collections, dry_run }: Trial, prompt: string): Assignment => ({
  ...{ agent, model, prompt, collections },
  isGrounded: collections.length > 0,
  isDry: dry_run,
});

/** Escapes and spacing are the model's whim, and no assertion should depend on them. */
function canonical(json: string) {
  try {
    return JSON.stringify(JSON.parse(json));
  } catch {
    return json;
  }
}

async function askAgent(work: Work, step: string, trial: Trial, input: string): Promise<Answered> {
  const { id, reason, error, text, cost_usd, ms } = await work.delegate(step, assignmentFor(trial, input));
  // These say nothing about the case, and would befall every other.
  if (error && (reason === "budget" || reason === "refused")) throw new RunFailure(reason, error);
  const calls = (await conductOf(work.services.db, id)).calls
    .filter(({ name }) => name !== LOAD_TOOLS)
    .map((call) => ({ ...call, input: canonical(call.input) }));
  return { ...NOTHING, output: text, calls, error: error ?? undefined, agent_run_id: id, cost_usd, ms };
}

const retrieve = (work: Work, step: string, { collections }: Trial, query: string) =>
  work.step(
    step,
    async (): Promise<Answered> => {
      const startedAt = performance.now();
      const credential = { actor: await work.actor(), delegates: [] };
      const { passages, by_meaning } = Rankings.parse(
        await work.dispatcher.call({
          name: "rank_passages",
          credential,
          input: { query, collections },
          surface: "run",
        }),
      );
      const sourcesOf = (found: typeof passages) => found.map(({ file_id, name }) => ({ file_id, name }));
      const shown = passages.slice(0, USUAL_PASSAGES).map(({ name, text }) => `[${name}]\n${text}`);
      const found = { sources: sourcesOf(passages), baseline: by_meaning ? sourcesOf(by_meaning) : undefined };
      return { ...NOTHING, ...found, output: shown.join("\n\n"), ms: performance.now() - startedAt };
    },
    ({ output }) => output || "Nothing was found.",
  );

async function callTool(work: Work, step: string, { dry_run }: Trial, given: string): Promise<Answered> {
  const call = jsonIn(given, ToolCall);
  const tool = call && (await work.dispatcher.find(call.tool));
  if (!tool || !isTestable(tool)) return { ...NOTHING, error: "The tool that this case names is gone." };
  if (dry_run && !(await runsDry(work.services.db, tool)))
    return { ...NOTHING, error: `A dry run does not call ${tool.name}. Switch the suite's dry run off to test it.` };
  const startedAt = performance.now();
  try {
    const output = renderResult(await work.call(step, tool.name, call.input));
    return { ...NOTHING, output, ms: performance.now() - startedAt };
  } catch (error) {
    if (!(error instanceof BusError)) throw error;
    return { ...NOTHING, error: error.toText() };
  }
}

const ANSWERERS = { chat: askAgent, agent: askAgent, rag: retrieve, tool: callTool };

export const answer = (work: Work, step: string, trial: Trial, input: string) =>
  ANSWERERS[trial.target](work, step, trial, input);
