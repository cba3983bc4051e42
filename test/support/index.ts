export * from "./bus.ts";
export * from "./cli.ts";
export * from "./client.ts";
export * from "./locations.ts";
export * from "./needs.ts";
export * from "./oauth.ts";
export * from "./resources.ts";
export * from "./wakers.ts";
