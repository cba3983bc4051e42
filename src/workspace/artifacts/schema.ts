import { z } from "zod";
import type { View } from "#runtime";
import { ItemShape, type Listed, presentItems } from "#workspace/items";
import { type Artifact, type ArtifactData, TYPES } from "./kind.ts";
import { sharesOf } from "./shares.ts";
import { stateOf } from "./state.ts";

export const ListedArtifact = ItemShape.extend({
  type: z.enum(TYPES),
  language: z.string().nullable(),
  chars: z.int(),
  public_slug: z.string().nullable(),
  /** Where a stranger reads it. */
  view_url: z.string().nullable(),
  /** HTML alone, as a page of its own. */
  share_url: z.string().nullable(),
  has_password: z.boolean(),
  content: z.string().optional(),
});

export const WholeArtifact = ListedArtifact.extend({ content: z.string(), state: z.unknown().optional() });

export async function presentArtifacts(view: View, items: readonly (Listed<ArtifactData> & { body?: string })[]) {
  const shareOf = await sharesOf(view, items);
  const shown = await presentItems(view, items);
  return items.map((item, index) => ({
    ...(shown[index] as (typeof shown)[number]),
    ...shareOf(item),
    chars: item.chars - item.title.length,
    content: item.body,
  }));
}

export async function presentArtifact(view: View, item: Artifact) {
  const [shown] = (await presentArtifacts(view, [item])) as [z.input<typeof ListedArtifact>];
  const state = await stateOf(view.db, item.id);
  // A page's script writes its state, from whatever it likes.
  return { ...shown, content: item.body, ...(state !== undefined && { state, untrusted: true }) };
}
