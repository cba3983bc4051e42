import { randomInt } from "node:crypto";

/** `npm run test:faults` sets this. `npm test` runs the same checks briefly, from a fixed seed. */
export const IS_FULL_RUN = process.env.FAULTS === "full";

export const scaled = (short, full) => (IS_FULL_RUN ? full : short);

export const SEED = Number(process.env.FAULT_SEED ?? scaled(1, randomInt(2 ** 31)));
if (IS_FULL_RUN) console.log(`FAULT_SEED=${SEED}`);

/** Options for a test whose length is scaled. */
export const LONG = { timeout: scaled(5, 30) * 60_000 };

/** The figures of a full run. */
export function report(line) {
  if (IS_FULL_RUN) console.log(line);
}
