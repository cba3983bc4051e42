import { defineFeature, job, on, pruning } from "#runtime";
import { itemDestroying } from "#workspace/items";
import { releaseBlobs, sweepBlobs } from "./store.ts";

export { imageAddition } from "./adding.ts";
export { findImage, MAX_IMAGE_BYTES, storeImage } from "./images.ts";
export { attachBlob, findBlob, readBlob, releaseBlobs, type StoredBlob, type Storer, storeBlob } from "./store.ts";

const sweepSpool = job<null>({
  kind: "blobs.sweep_spool",
  run: ({ services }) => services.blobs.sweepSpool(services.clock()),
});

export const blobs = defineFeature({
  jobs: [sweepBlobs, sweepSpool],
  reactions: [
    on(itemDestroying, (change, { id }) => releaseBlobs(change, { item_id: id })),
    on(pruning, (change) => change.schedule(sweepSpool, null, { key: "next" })),
  ],
});
