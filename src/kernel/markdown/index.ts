export * from "./html-text.ts";
export * from "./mentions.ts";
export * from "./tangled.ts";
