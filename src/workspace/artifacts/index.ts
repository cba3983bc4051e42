import { defineFeature, on } from "#runtime";
import { imageAddition } from "#workspace/blobs";
import { deletion, itemSaved, restoration } from "#workspace/items";
import { artifact, isArtifact } from "./kind.ts";
import { createArtifact, getArtifact, listArtifacts, updateArtifact } from "./operations.ts";
import { removeArtifactPassword, setArtifactPassword } from "./passwords.ts";
import { ensureSlug, isOpenToStrangers } from "./shares.ts";
import { saveArtifactState } from "./state.ts";
import { getArtifactVersion, listArtifactVersions, recordVersion, restoreArtifactVersion } from "./versions.ts";

export { type Artifact, artifact } from "./kind.ts";
export { admits, PASS_LIFETIME_MS, unlock } from "./passwords.ts";
export { findShare, PAGE_PATH, type Share, VIEW_PATH } from "./shares.ts";
export { stateOf } from "./state.ts";

export const artifacts = defineFeature({
  kinds: [artifact],
  operations: [
    createArtifact,
    getArtifact,
    listArtifacts,
    updateArtifact,
    deletion(artifact, "delete_artifact", "DELETE /artifacts/:id"),
    restoration(artifact, "restore_artifact", "POST /artifacts/:id/restore"),
    listArtifactVersions,
    getArtifactVersion,
    restoreArtifactVersion,
    setArtifactPassword,
    removeArtifactPassword,
    saveArtifactState,
    imageAddition(artifact, "add_artifact_image", "POST /artifacts/:id/images"),
  ],
  reactions: [
    // Here and not in the operations, because any feature may create or share an item.
    on(itemSaved, async (change, { item, before }) => {
      if (!isArtifact(item)) return;
      await recordVersion(change, item, isArtifact(before) ? before : undefined);
      if (isOpenToStrangers(item)) await ensureSlug(change, item);
    }),
  ],
});
