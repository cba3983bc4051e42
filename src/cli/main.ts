#!/usr/bin/env node
import { printFailure } from "./output.ts";
import { program } from "./program.ts";

await program.parseAsync().catch((error) => {
  printFailure(error);
  process.exitCode = 1;
});
