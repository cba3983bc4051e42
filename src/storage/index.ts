export { deriveKey, FINGERPRINT_ROW, fingerprintOf, keyFileIn } from "./backup/sealing-key.ts";
export type { Db, Flag, Tables } from "./db.ts";
export { describeLocation, type Location } from "./location.ts";
export { prepared } from "./prepared.ts";
export { headSeq, seqAtTime } from "./sequence.ts";
export { openStorage, type Storage } from "./storage.ts";
export * from "./text-search.ts";
export { type Upgrade, upgradeAt } from "./upgrade.ts";
export type { Transaction } from "./write-queue.ts";
