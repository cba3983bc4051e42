// What a model writes to draw. Many know Excalidraw's own names for these fields, so those are taken too.
import { z } from "zod";
import { isBlank, isRecord } from "#runtime";
import { CONNECTORS, Coordinate, Length, SHAPES } from "./element.ts";

const MAX_FIGURES = 200;
const MAX_LABEL_CHARS = 2000;

/** From Excalidraw's palette, so that they show as picked, and turn well in the dark theme. */
const PALETTE = {
  blue: { fill: "#a5d8ff", ink: "#1971c2" },
  green: { fill: "#b2f2bb", ink: "#2f9e44" },
  yellow: { fill: "#ffec99", ink: "#f08c00" },
  orange: { fill: "#ffd8a8", ink: "#e8590c" },
  red: { fill: "#ffc9c9", ink: "#e03131" },
  pink: { fill: "#fcc2d7", ink: "#c2255c" },
  purple: { fill: "#d0bfff", ink: "#6741d9" },
  gray: { fill: "#e9ecef", ink: "#868e96" },
  white: { fill: "#ffffff", ink: "#ffffff" },
  black: { fill: "#1e1e1e", ink: "#1e1e1e" },
  none: { fill: "transparent", ink: "#1e1e1e" },
};
const COLORS = Object.keys(PALETTE);

export const paintOf = (color: string) => PALETTE[color as keyof typeof PALETTE] ?? { fill: color, ink: color };

const SYNONYMS = new Map(
  Object.entries({
    box: "rectangle",
    rect: "rectangle",
    square: "rectangle",
    circle: "ellipse",
    oval: "ellipse",
    decision: "diamond",
    grey: "gray",
    violet: "purple",
    transparent: "none",
  }),
);

const word = (given: unknown) =>
  typeof given === "string" ? (SYNONYMS.get(given.toLowerCase()) ?? given.toLowerCase()) : given;
const asText = (given: unknown) => (typeof given === "number" ? String(given) : given);
const inner = (given: unknown, ...names: string[]) =>
  asText(isRecord(given) ? names.map((name) => given[name]).find((value) => !isBlank(value)) : given);

function withOurNames(given: unknown) {
  if (!isRecord(given)) return given;
  const type = word(given.type);
  const isInked = type === "text" || type === "arrow" || type === "line";
  const named = {
    ...given,
    id: asText(given.id),
    type,
    label: inner(given.label ?? given.text, "text"),
    color: word(given.color ?? (isInked ? given.strokeColor : given.backgroundColor)),
    from: inner(given.from ?? given.start ?? given.startBinding, "id", "elementId"),
    to: inner(given.to ?? given.end ?? given.endBinding, "id", "elementId"),
    dashed: given.dashed ?? (given.strokeStyle && given.strokeStyle !== "solid"),
    font_size: given.font_size ?? given.fontSize,
  };
  return Object.fromEntries(Object.entries(named).filter(([, value]) => !isBlank(value)));
}

const Figure = z.object({
  id: z.string().max(80).optional().describe("Your name for it. An id that is on the board changes that element"),
  type: z
    .enum([...SHAPES, "text", ...CONNECTORS])
    .optional()
    .describe("Default: arrow with from and to, else rectangle"),
  label: z.string().max(MAX_LABEL_CHARS).optional().describe(`Its words, up to ${MAX_LABEL_CHARS} characters`),
  from: z.string().optional().describe("Where an arrow starts: a shape's id or label"),
  to: z.string().optional().describe("Where it ends"),
  color: z
    .string()
    .refine(
      (color) => COLORS.includes(color) || /^#([0-9a-f]{3}){1,2}$/.test(color),
      `must be #rrggbb or one of: ${COLORS.join(", ")}`,
    )
    .optional()
    .describe(`${COLORS.join(", ")} or #rrggbb`),
  dashed: z.boolean().optional(),
  font_size: z.number().min(8).max(200).optional(),
  x: Coordinate.optional().describe("Its left edge. Leave x and y out, and it is laid out for you"),
  y: Coordinate.optional(),
  width: Length.optional().describe("Default: fits the label"),
  height: Length.optional(),
  points: z
    .array(z.array(Length).length(2))
    .min(2)
    .max(200)
    .optional()
    .describe("For an arrow without from and to: [dx, dy] pairs from x and y"),
});

export type Figure = z.output<typeof Figure>;

export const Figures = z
  .array(z.preprocess(withOurNames, Figure))
  .max(MAX_FIGURES)
  .default([])
  .describe(`Up to ${MAX_FIGURES} shapes, texts and arrows`);

export const Direction = z.enum(["down", "right"]).default("down").describe("How the layout flows: down or right");
export type Direction = z.output<typeof Direction>;
