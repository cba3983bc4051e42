export { describeApi } from "./openapi.ts";
export { argumentsOf, mountOperations } from "./routes.ts";
export { mountForScripts } from "./scripts.ts";
export { unrouted } from "./unrouted.ts";
