import { asBusError, forbidden } from "#kernel";
import type { Runtime } from "#runtime";
import { type Authenticate, type Http, isOwnOrigin, readJson, requireBearer } from "#surfaces/http";
import { createSdkHandler } from "./sdk-handler.ts";

const PARSE_ERROR = -32700;

export function mountMcp(http: Http, { dispatcher, services }: Runtime, authenticate: Authenticate): void {
  const throughSdk = createSdkHandler(dispatcher);

  http.all("/mcp", async (c) => {
    const origin = c.req.header("origin");
    if (origin !== undefined && !isOwnOrigin(c, services.settings, origin)) {
      throw forbidden("A page on another site may not call this server.");
    }
    const credential = await requireBearer(c, authenticate);
    let message: unknown;
    try {
      message = c.req.method === "POST" ? await readJson(c) : undefined;
    } catch (error) {
      return c.json(
        { jsonrpc: "2.0", id: null, error: { code: PARSE_ERROR, message: asBusError(error).message } },
        400,
      );
    }
    return throughSdk(c.req.raw, credential, message);
  });
}
