import { z } from "zod";
import { defineKind } from "#workspace/items";

/** A glossary entry. Its title is the term, which need not be unique. */
export const term = defineKind({
  name: "term",
  noun: "term",
  idPrefix: "trm",
  data: z.object({ definition: z.string(), notes: z.string(), source: z.string() }),
  render: ({ data }) => [data.definition, data.notes].filter(Boolean).join("\n"),
});
