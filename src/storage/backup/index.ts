export type { Progress } from "./archive.ts";
export { backUp } from "./backup.ts";
export { restore } from "./restore.ts";
