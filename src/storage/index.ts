export type { Db, Flag, Tables } from "./db.ts";
export { prepared } from "./prepared.ts";
export { headSeq, seqAtTime } from "./sequence.ts";
export { openStorage, type Storage } from "./storage.ts";
export * from "./text-search.ts";
export type { Transaction } from "./write-queue.ts";
