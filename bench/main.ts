// Usage: npm run bench [-- scenario...]. Each file in scenarios/ measures ratios within this one run.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { cleanUp, type Scenario } from "./support/index.ts";

const available = readdirSync(new URL("scenarios", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : available;
if (chosen.some((name) => !available.includes(name))) {
  console.error(`Scenarios: ${available.join(", ")}`);
  process.exit(2);
}

console.info(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const name of chosen) {
  console.info(`\n${name}`);
  const scenario: Scenario = (await import(`./scenarios/${name}.ts`)).default;
  try {
    await scenario((label, value, { unit = "", atLeast, atMost } = {}) => {
      const isMet = value >= (atLeast ?? value) && value <= (atMost ?? value);
      const target = atLeast !== undefined ? `at least ${atLeast}` : atMost !== undefined ? `at most ${atMost}` : "";
      const shown = value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3);
      console.info(
        `  ${label.padEnd(62)} ${`${shown} ${unit}`.padEnd(14)} ${target && `${isMet ? "ok" : "MISSED"} (${target})`}`.trimEnd(),
      );
      if (!isMet) process.exitCode = 1;
    });
  } finally {
    await cleanUp();
  }
}
