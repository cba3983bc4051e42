import { useRead } from "../api/operations.ts";
import { Preview } from "./preview.tsx";
import type { Artifact } from "./types.ts";

export const useArtifact = (id: string) =>
  useRead("GET /artifacts/:id", { id }, { changedBy: ["artifact", "artifact_state", "collection"] });

/** It fills a flex column. An interactive page's state is saved if the reader may edit it. */
export const ArtifactView = ({ item }: { item: Artifact }) => (
  <Preview key={item.id} writing={item} state={item.state} saveTo={item.can_edit ? item.id : undefined} />
);
