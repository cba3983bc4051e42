import { z } from "zod";
import { defineKind } from "#workspace/items";

export const Mode = z.enum(["reply", "artifact"]);

/** Instructions that a member calls up by name. They are the item's body. */
export const skill = defineKind({
  name: "skill",
  noun: "skill",
  idPrefix: "skl",
  toolset: "assistant",
  data: z.object({ description: z.string(), mode: Mode }),
  render: ({ data, body }) => [data.description, body].filter(Boolean).join("\n\n"),
});
