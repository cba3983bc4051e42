import { readFile } from "node:fs/promises";
import { z } from "zod";
import { HttpUrl, invalid } from "#kernel";
import { operation, type Session } from "#runtime";
import { MAX_IMAGE_BYTES, storeImage } from "#workspace/blobs";
import { editItem, ItemRef, requireItem } from "#workspace/items";
import { download } from "./download.ts";
import { link } from "./kind.ts";
import { IMAGE_TYPES, replacePicture } from "./preview.ts";
import { LinkShape, presentLink } from "./schema.ts";

async function bytesOf({ upload, services, hangUp }: Session, url: string | undefined): Promise<Buffer> {
  if (upload) return readFile(upload.path);
  if (!url) throw invalid("image_url is required, unless the image is uploaded as the field file.");
  const wanted = { accept: IMAGE_TYPES, maxBytes: MAX_IMAGE_BYTES, signal: hangUp() };
  const { body } = await download(services.fetch, url, wanted).catch(({ message }: Error) => {
    throw invalid(`image_url gave no image. ${message}`);
  });
  return body;
}

export const setLinkScreenshot = operation({
  name: "set_link_screenshot",
  summary: "Give a bookmark a screenshot, shown in place of its page's picture. The image is copied from image_url.",
  http: "POST /links/:id/screenshot",
  who: "member",
  effect: "external",
  toolset: "workspace",
  upload: { maxBytes: MAX_IMAGE_BYTES },
  argumentAliases: { link_id: "id" },
  input: z.object({
    id: ItemRef,
    image_url: HttpUrl.optional().describe(`PNG, JPEG, GIF, WebP or AVIF, up to ${MAX_IMAGE_BYTES >> 20} MB`),
  }),
  output: LinkShape,
  async run(session, input) {
    const found = await requireItem(session, link, input.id);
    const { id, path } = await storeImage(session, await bytesOf(session, input.image_url));
    return session.services.write(session.actor, async (change) => {
      const item = await requireItem(change, link, found.id);
      await replacePicture(change, item, "screenshot", { id, path });
      return presentLink(change, await editItem(change, link, item, { data: { screenshot: { id, path } } }));
    });
  },
});
