import { notFound } from "#kernel";
import type { Runtime } from "#runtime";
import type { Http } from "#surfaces/http";
import { findImage } from "#workspace/blobs";
import { download } from "./download.ts";

/** The address is the whole credential, so any page may use it, a sandboxed one included. */
const FOR_ANY_PAGE = { "access-control-allow-origin": "*", "cross-origin-resource-policy": "cross-origin" };

/** What is reached by its address alone. */
export function mountFileLinks(http: Http, { services }: Runtime): void {
  http.get("/images/:name{[0-9a-f]{32}\\.\\w+}", async (c) => {
    const name = c.req.param("name");
    const blob = await findImage(services.db, name.slice(0, name.indexOf(".")));
    if (!blob) throw notFound("There is no image at this address. It may have been deleted.");
    return download(c, services, { blob, name }, { ...FOR_ANY_PAGE, "cache-control": "private, max-age=86400" });
  });
}
