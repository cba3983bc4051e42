import type { z } from "zod";

/** The object in a model's answer, if it has this shape. Small models put a code fence or a sentence around it. */
export function jsonIn<Shape extends z.ZodType>(answer: string, shape: Shape): z.output<Shape> | undefined {
  try {
    return shape.parse(JSON.parse(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1)));
  } catch {
    return undefined;
  }
}
