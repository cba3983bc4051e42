// In the package, scripts/package/client-types.ts writes these types out, so that they need none of the server's.
export type { ByName as Operations } from "#app";
