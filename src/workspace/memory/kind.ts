import { z } from "zod";
import { defineKind } from "#workspace/items";

/** A lasting fact that a member keeps for themselves. Its title is the start of its content. */
export const memory = defineKind({
  name: "memory",
  noun: "memory",
  idPrefix: "mry",
  visibilities: ["personal"],
  data: z.object({
    content: z.string(),
    key: z.string(),
    category: z.string(),
    pinned: z.boolean(),
    source: z.string(),
  }),
  indexed: ({ key, category, pinned }) => ({ key: key || null, facet: category, position: pinned ? 1 : 0 }),
  render: ({ data }) => data.content,
});
