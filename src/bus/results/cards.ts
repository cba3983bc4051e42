import { z } from "zod";
import { HttpUrl, preview, Text } from "#kernel";

const Line = z.string().trim().min(1).max(300);
const Count = z.int().min(0);
const Failure = z.union([z.string(), z.object({ name: z.string(), message: z.string().optional() })]);

export const PAYLOADS = {
  pr: z.object({
    url: HttpUrl,
    title: Line,
    repo: Line.optional(),
    number: Count.optional(),
    state: Line.optional(),
    branch: Line.optional(),
    base: Line.optional(),
    additions: Count.optional(),
    deletions: Count.optional(),
    files: z.union([Count, z.array(z.string())]).optional(),
    checksPassed: Count.optional(),
    checksTotal: Count.optional(),
  }),
  tests: z.object({
    passed: Count,
    failed: Count,
    skipped: Count.optional(),
    runner: Line.optional(),
    duration: z.union([Line, z.number().min(0)]).optional(),
    failures: z.array(Failure).optional(),
    note: z.string().optional(),
  }),
  file: z.object({
    name: Line,
    url: HttpUrl.optional(),
    size: z.union([Count, Line]).optional(),
    type: Line.optional(),
    preview: z.string().optional(),
  }),
  screenshot: z.object({
    // The page loads it unasked, and a plain-HTTP image could be any address on the person's own network.
    url: HttpUrl.refine((url) => /^https:/i.test(url), "must be an https URL"),
    name: Line.optional(),
    caption: z.string().optional(),
  }),
  text: z.object({ body: Text, title: Line.optional() }),
};

export const CardKind = z.enum(["pr", "tests", "file", "screenshot", "text"]);
type CardKind = z.output<typeof CardKind>;

export type Card = { [Kind in CardKind]: { kind: Kind; payload: z.output<(typeof PAYLOADS)[Kind]> } }[CardKind];

export function titleOf({ kind, payload }: Card): string {
  switch (kind) {
    case "pr":
      return payload.title;
    case "tests":
      return `Tests: ${payload.passed} passed, ${payload.failed} failed`;
    case "file":
      return payload.name;
    case "screenshot":
      return payload.name ?? preview(payload.caption ?? "Screenshot", 120);
    case "text":
      return payload.title ?? preview(payload.body, 120);
  }
}
