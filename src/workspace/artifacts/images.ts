import { readFile } from "node:fs/promises";
import { z } from "zod";
import { invalid } from "#kernel";
import { operation } from "#runtime";
import { attachBlob, MAX_IMAGE_BYTES, storeImage } from "#workspace/blobs";
import { announce, ItemRef } from "#workspace/items";
import { artifact, requireEditable } from "./kind.ts";

export const addArtifactImage = operation({
  name: "add_artifact_image",
  summary: "Store an image for an artifact's content to show. Upload it as the field file, or give data_base64.",
  http: "POST /artifacts/:id/images",
  who: "member",
  effect: "write",
  toolset: "workspace",
  creates: true,
  unlisted: true,
  upload: { maxBytes: MAX_IMAGE_BYTES },
  input: z.object({ id: ItemRef, data_base64: z.base64().optional() }),
  output: z.object({ path: z.string() }),
  async prepare(session, { id, data_base64 }) {
    await requireEditable(session, id);
    if (session.upload) return storeImage(session, await readFile(session.upload.path));
    if (data_base64) return storeImage(session, Buffer.from(data_base64, "base64"));
    throw invalid("No image came with the call. Upload it as the field file, or give data_base64.");
  },
  async run(change, { id }, image) {
    const item = await requireEditable(change, id);
    await attachBlob(change, image, item);
    announce(change, artifact, "image_added", item);
    return { path: image.path };
  },
});
