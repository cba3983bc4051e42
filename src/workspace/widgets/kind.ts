import { z } from "zod";
import { defineKind } from "#workspace/items";
import { Definition } from "./spec.ts";

/** A question that Home asks again for each viewer. It holds no answer, so sharing it shares nothing that it reads. */
export const widget = defineKind({
  name: "widget",
  noun: "widget",
  idPrefix: "wgt",
  data: Definition.extend({ position: z.number() }),
  indexed: ({ type, position }) => ({ facet: type, position }),
  render: ({ data: { type, source, spec } }) => `A ${type} of ${source}: ${JSON.stringify(spec)}`,
});
