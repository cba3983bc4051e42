import { bus } from "./bus.ts";
import type { Migration } from "./migration.ts";
import { runtime } from "./runtime.ts";

/** Applied in this order and recorded by name. A released migration is never edited or renamed: add another. */
export const MIGRATIONS: Record<string, Migration> = {
  "001-runtime": runtime,
  "002-bus": bus,
};
