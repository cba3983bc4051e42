import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import type { App, Caller, OutputOf } from "#app";
import { ADVANCE_RUN } from "#assistant/runs";
import { dollars } from "#assistant/usage";
import { BusError, invalid, messageOf, preview } from "#kernel";
import { print, table } from "./output.ts";
import { withApp } from "./with-app.ts";

/** A server looks for new jobs twice a second. */
const POLL_SECONDS = 2;

type Report = Omit<OutputOf<"get_eval_run">, "more" | "unanswered">;

interface Options {
  models?: string[];
  file?: string;
  minPassRate: string;
}

export async function evaluate(command: Command, suite: string, { models, file, minPassRate }: Options): Promise<void> {
  const least = Number(minPassRate.trim() || Number.NaN);
  if (!(least >= 0 && least <= 100)) throw invalid("--min-pass-rate must be a number from 0 to 100.");
  const report = await withApp(command, async (app) => {
    const call = await app.commandLine();
    if (file) await load(call, suite, file);
    const { run_id, run_ids } = await call("run_eval", { id: suite, models });
    // A job that is cancelled must not leave a server spending on it.
    const stop = () => Promise.allSettled(run_ids.map((id) => call("stop_run", { id })));
    process.once("SIGINT", stop).once("SIGTERM", stop);
    await seeThrough(app, call, run_id);
    return read(call, run_id);
  });
  const passed = report.runs.every((run) => run.status === "done" && run.passed * 100 >= least * run.cases);
  print(command, { passed, ...report }, describe);
  if (!passed) process.exitCode = 1;
}

async function load(call: Caller, name: string, file: string) {
  const definition = await readFile(file, "utf8")
    .then(JSON.parse)
    .catch((error) => Promise.reject(invalid(`Cannot read ${file} as JSON (${messageOf(error)}).`)));
  const suite = { cases: [], ...definition, name };
  await call("create_eval_suite", suite).catch((error) =>
    error instanceof BusError && error.code === "conflict"
      ? call("update_eval_suite", { ...suite, id: name })
      : Promise.reject(error),
  );
}

/** A running server does the work, with its own settings. If none takes it up, as in CI, this process does. */
async function seeThrough(app: App, call: Caller, id: string) {
  for (let hasJoinedIn = false; ; ) {
    const { ended } = await call("get_eval_run", { id, limit: 1, wait_seconds: POLL_SECONDS });
    if (ended) return;
    const { run } = await call("follow_run", { id });
    if (hasJoinedIn || run.status !== "queued" || run.steps > 0) continue;
    hasJoinedIn = true;
    app.jobs.limitTo(ADVANCE_RUN.kind);
    app.startLoops();
  }
}

async function read(call: Caller, id: string): Promise<Report> {
  const cases: Report["cases"] = [];
  for (;;) {
    const { suite, ended, runs, ...page } = await call("get_eval_run", { id, after: cases.length, limit: 100 });
    cases.push(...page.cases);
    if (!page.more) return { suite, ended, runs, cases };
  }
}

function describe({ runs, cases, passed }: Report & { passed: boolean }) {
  const failures = cases.flatMap(({ number, name, input, results }) =>
    results
      .filter((result) => !result.passed)
      .map(({ model, error, failures, reason, output }) =>
        [
          `FAIL ${number}. ${preview(name || input, 80)}${runs.length > 1 ? ` (${model})` : ""}`,
          ...[error, ...failures, reason && `Judge: ${reason}`, output && `Output: ${output}`].flatMap((line) =>
            line ? `    ${preview(line, 500)}` : [],
          ),
        ].join("\n"),
      ),
  );
  const scorecard = table(
    ["MODEL", "PASSED", "SCORE", "COST", "WITH JUDGE", "MEAN TIME"],
    runs.map((run) => [
      run.model ?? "-",
      `${run.passed}/${run.cases}`,
      run.score?.toFixed(0) ?? "-",
      dollars(run.answer_cost_usd),
      dollars(run.cost_usd),
      run.mean_ms === null ? "-" : `${run.mean_ms} ms`,
    ]),
  );
  const errors = runs.flatMap(({ model, error }) => (error ? `${model ?? "The run"} did not finish: ${error}` : []));
  return [...failures, scorecard, ...errors, passed ? "Passed." : "Failed."].join("\n\n");
}
