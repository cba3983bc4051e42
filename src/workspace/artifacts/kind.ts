import { z } from "zod";
import { defineKind, type Item } from "#workspace/items";

export const TYPES = ["markdown", "code", "text", "html"] as const;
export const VISIBILITIES = ["private", "workspace", "unlisted", "public"] as const;

const Data = z.object({ type: z.enum(TYPES), language: z.string().nullable() });
export type ArtifactData = z.output<typeof Data>;
export type Artifact = Item<ArtifactData>;

/** A document, some code or a web page. Its content is the item's body. */
export const artifact = defineKind({
  name: "artifact",
  noun: "artifact",
  idPrefix: "art",
  visibilities: VISIBILITIES,
  data: Data,
  indexed: ({ type }) => ({ facet: type }),
  render: ({ body }) => body,
});

export const isArtifact = (item: Item | undefined): item is Artifact => item?.kind === artifact.name;
