import type { Command } from "commander";
import { commaList } from "../output.ts";

export function addEvalCommand(program: Command): void {
  program
    .command("eval <suite>")
    .description("run an eval suite and wait for it; exits with 1 if a case fails")
    .option("--models <a,b>", "compare up to six models (default: the orchestrator's)", commaList)
    .option("--file <suite.json>", "first create or replace the suite from this file")
    .option("--min-pass-rate <percent>", "what every model must reach", "100")
    .action(async (suite, options, command) => (await import("../evaluating.ts")).evaluate(command, suite, options));
}
