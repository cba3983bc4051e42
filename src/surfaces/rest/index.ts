export { describeApi } from "./openapi.ts";
export { mountOperations } from "./routes.ts";
