// What the server and the page must compute alike.
export * from "./cards.ts";
export * from "./edits.ts";
