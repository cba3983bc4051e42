export { mountMcp } from "./endpoint.ts";
