#!/usr/bin/env node
const [command, ...args] = process.argv.slice(2);

// A client waits for a hook on every turn, so a hook loads no other command, nor their parser.
if (command === "hook") {
  await (await import("../local/hooks/run.ts")).runHook(args);
} else {
  const [{ program }, { printFailure }] = await Promise.all([import("./program.ts"), import("./output.ts")]);
  await program.parseAsync().catch((error) => {
    printFailure(error);
    process.exitCode = 1;
  });
}

export {};
