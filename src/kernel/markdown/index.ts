export * from "./mentions.ts";
export * from "./tangled.ts";
