import { readFile } from "node:fs/promises";
import { z } from "zod";
import { invalid, type Route } from "#kernel";
import { type Change, operation } from "#runtime";
import { announce, type Item, ItemRef, type Kind, requireEditable } from "#workspace/items";
import { MAX_IMAGE_BYTES, storeImage } from "./images.ts";
import { attachBlob } from "./store.ts";

/** A kind's own operation for storing an image that one of its items shows. */
export function imageAddition<const Name extends string, const Http extends Route, Data>(
  kind: Kind<Data>,
  name: Name,
  http: Http,
  onAdded?: (change: Change, item: Item<Data>, path: string) => Promise<unknown>,
) {
  return operation({
    name,
    summary: `Store an image for one ${kind.noun} to show. Upload it as the field file, or give data_base64.`,
    http,
    who: "member",
    effect: "write",
    toolset: "workspace",
    creates: true,
    unlisted: true,
    upload: { maxBytes: MAX_IMAGE_BYTES },
    input: z.object({ id: ItemRef, data_base64: z.base64().optional() }),
    output: z.object({ path: z.string() }),
    async prepare(session, { id, data_base64 }) {
      await requireEditable(session, kind, id);
      if (session.upload) return storeImage(session, await readFile(session.upload.path));
      if (data_base64) return storeImage(session, Buffer.from(data_base64, "base64"));
      throw invalid("No image came with the call. Upload it as the field file, or give data_base64.");
    },
    async run(change, { id }, image) {
      const item = await requireEditable(change, kind, id);
      await attachBlob(change, image, item);
      announce(change, kind, "image_added", item);
      await onAdded?.(change, item, image.path);
      return { path: image.path };
    },
  });
}
