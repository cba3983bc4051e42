export * from "./catalogue.ts";
export * from "./order.ts";
export * from "./protocol.ts";
