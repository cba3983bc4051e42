export { type Authenticate, bearerToken, requireBearer } from "./bearer.ts";
export { limitBody, readJson } from "./body.ts";
export { clientAddress } from "./client-address.ts";
export { errorResponse, type Http, type HttpContext, type HttpEnv, jsonResponse } from "./context.ts";
export { isOwnOrigin, ownHostOnly, sessionCookieName } from "./own-host.ts";
