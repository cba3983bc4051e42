import { readdirSync } from "node:fs";

const folder = new URL("samples/", import.meta.url);
const files = await Promise.all(readdirSync(folder).map((name) => import(new URL(name, folder).pathname)));

/**
 * Each file in samples/ exports `samples`, which maps an operation's name to the input of a call that succeeds, or to
 * a function that sets the scene and returns that input. codex makes the call, or the owner if it needs a person.
 * A file may also export `options` for `startBus`, and `publicEvents`, the types that every member may hear.
 */
export const SAMPLES = new Map(
  files.flatMap(({ samples, options }) => Object.entries(samples).map(([name, input]) => [name, { input, options }])),
);

export const PUBLIC_EVENTS = files.flatMap((file) => file.publicEvents ?? []);
