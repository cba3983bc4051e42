import { type Credential, notFound } from "#kernel";
import type { Runtime } from "#runtime";
import { bodyOf, type Http, type HttpContext, jsonResponse, limitsOwnBody } from "#surfaces/http";
import { findImage } from "#workspace/blobs";
import { contentOf, file, followLink, receiveUpload } from "#workspace/files";
import { requireItem } from "#workspace/items";
import { download } from "./download.ts";

export { attachment, download } from "./download.ts";

/** The address is the whole credential, so any page may use it, a sandboxed one included. */
const FOR_ANY_PAGE = { "access-control-allow-origin": "*", "cross-origin-resource-policy": "cross-origin" };

/** What is reached by its address alone. */
export function mountFileLinks(http: Http, { services }: Runtime): void {
  http.get("/f/:id{fil_[0-9a-f]{26}}/:token/:name?", async (c) =>
    download(c, services, await followLink(services, c.req.param("id"), c.req.param("token")), FOR_ANY_PAGE),
  );
  http.get("/images/:name{[0-9a-f]{32}\\.\\w+}", async (c) => {
    const name = c.req.param("name");
    const blob = await findImage(services.db, name.slice(0, name.indexOf(".")));
    if (!blob) throw notFound("There is no image at this address. It may have been deleted.");
    return download(c, services, { blob, name }, { ...FOR_ANY_PAGE, "cache-control": "private, max-age=86400" });
  });
  http.put(
    "/uploads/:token",
    limitsOwnBody(async (c: HttpContext) =>
      jsonResponse(await receiveUpload(services, c.req.param("token") ?? "", bodyOf(c, services.blobs.maxBytes))),
    ),
  );
}

/** A file's bytes for a member. It counts as a call of `get_file`, with that call's checks. */
export async function fileContent(
  c: HttpContext,
  { dispatcher, services }: Runtime,
  credential: Credential,
  surface: string,
) {
  const input = { id: c.req.param("id") };
  await dispatcher.call({ name: "get_file", credential, input, surface });
  const view = services.view(credential.actor);
  return download(c, services, await contentOf(view, await requireItem(view, file, input.id ?? "")));
}
