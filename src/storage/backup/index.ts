export type { Progress } from "./archive.ts";
export { type Backup, backUp } from "./backup.ts";
export { type Restored, restore } from "./restore.ts";
