import { z } from "zod";
import type { Fields } from "#kernel/canvas";
import type { View } from "#runtime";
import { type Item, type Kind, requireAnyItem } from "#workspace/items";
import { outlinesOf } from "./store.ts";

const Data = z.object({ element_count: z.int() });
export type Canvas = Item<z.output<typeof Data>>;

export const BLANK: Canvas["data"] = { element_count: 0 };

export const ElementId = z.string().min(1).max(100);

/** A kind of item that is made of elements, which several members may edit at once. */
export interface CanvasKind<Element extends Fields = Fields, Outline = unknown> extends Kind<Canvas["data"]> {
  maxElements: number;
  /** Checks an element after each merge. Whatever passes must be safe for the page to draw. */
  element: z.ZodType<Element>;
  outline(element: Element): Outline;
}

type Definition<Element extends Fields, Outline> = Omit<CanvasKind<Element, Outline>, "data" | "render"> & {
  describe(outlines: (Outline & { id: string })[]): string;
};

export const defineCanvas = <Element extends Fields, Outline>({
  describe,
  ...kind
}: Definition<Element, Outline>): CanvasKind<Element, Outline> => ({
  ...kind,
  data: Data,
  render: async ({ id }, db) => describe(await outlinesOf<Outline>(db, id)),
});

export const requireCanvas = (view: View, kinds: readonly CanvasKind[], ref: string) =>
  requireAnyItem(view, kinds, ref) as Promise<{ kind: CanvasKind; item: Canvas }>;
