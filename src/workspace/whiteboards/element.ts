// An element is stored as Excalidraw writes it, but for its counters and `boundElements`, which the page derives.
import { generateKeyBetween } from "fractional-indexing";
import { z } from "zod";
import { around, type Box, type Point } from "./geometry.ts";

export const SHAPES = ["rectangle", "ellipse", "diamond"] as const;
export const CONNECTORS = ["arrow", "line"] as const;
const TYPES = [...SHAPES, ...CONNECTORS, "text", "freedraw", "image", "frame"] as const;

export const Coordinate = z.number().min(-1e6).max(1e6);
/** Hatching a shape much larger than this would freeze every page that shows it. */
export const Length = z.number().min(-100_000).max(100_000);

function isOrderKey(key: string) {
  try {
    return /^[a-z0-9]+$/i.test(key) && Boolean(generateKeyBetween(key, null));
  } catch {
    return false;
  }
}

const Binding = z.looseObject({ elementId: z.string() });
const optional = <Shape extends z.ZodRawShape>(shape: Shape) =>
  Object.fromEntries(Object.entries(shape).map(([name, field]) => [name, z.nullish(field)])) as {
    [Name in keyof Shape]: z.ZodOptional<z.ZodNullable<Shape[Name]>>;
  };

export const Element = z
  .looseObject({
    type: z.enum(TYPES, "must be a shape, line, text, image or frame, and no embedded web page"),
    x: Coordinate,
    y: Coordinate,
    width: Length,
    height: Length,
    ...optional({
      index: z.string().refine(isOrderKey, "must be a fractional index, such as a0"),
      points: z.array(z.tuple([Length, Length])).min(1),
      pressures: z.array(z.number()),
      angle: z.number(),
      strokeColor: z.string(),
      backgroundColor: z.string(),
      strokeWidth: z.number().min(0).max(1000),
      roundness: z.looseObject({ type: z.int() }),
      groupIds: z.array(z.string()),
      frameId: z.string(),
      link: z.string(),
      text: z.string(),
      originalText: z.string(),
      fontSize: z.number().positive().max(10_000),
      containerId: z.string(),
      name: z.string(),
      fileId: z.string(),
      startBinding: Binding,
      endBinding: Binding,
    }),
  })
  .refine(({ type, points }) => points || !["freedraw", ...CONNECTORS].includes(type), "needs points");

/** What it takes to describe an element, and to draw beside it. */
export interface Outline {
  type: (typeof TYPES)[number];
  box: Box;
  index?: string | undefined;
  text?: string | undefined;
  fontSize?: number | undefined;
  /** What it is the label of. */
  container?: string | undefined;
  frame?: string | undefined;
  from?: string | undefined;
  to?: string | undefined;
  ends?: [Point, Point] | undefined;
}

export type Placed = Outline & { id: string };

export const isConnector = ({ type }: { type: string }) => type === "arrow" || type === "line";

export function outlineOf(element: z.output<typeof Element>): Outline {
  const { type, x, y, width, height } = element;
  const path = element.points?.map(([dx, dy]) => ({ x: x + dx, y: y + dy }));
  const [first, last] = [path?.[0], path?.at(-1)];
  const isHeadless = type === "arrow" && element.endArrowhead === null && !element.startArrowhead;
  return {
    type: isHeadless ? "line" : type,
    box: path ? around(path) : { x, y, width, height },
    index: element.index ?? undefined,
    // `text` has the line breaks of wrapping.
    text: element.originalText ?? element.text ?? element.name ?? undefined,
    fontSize: element.fontSize ?? undefined,
    container: element.containerId ?? undefined,
    frame: element.frameId ?? undefined,
    from: element.startBinding?.elementId,
    to: element.endBinding?.elementId,
    ends: isConnector(element) && first && last ? [first, last] : undefined,
  };
}
