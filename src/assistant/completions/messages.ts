import type { languageModel } from "#workspace/models";

export type Model = Awaited<ReturnType<typeof languageModel>>;
export type ModelRequest = Parameters<Model["doStream"]>[0];
export type ModelMessage = ModelRequest["prompt"][number];
export type ModelTool = Extract<NonNullable<ModelRequest["tools"]>[number], { type: "function" }>;
/** Text, or a file such as an image. */
export type UserPart = Extract<ModelMessage, { role: "user" }>["content"][number];

/** Fewer than prose has, so that code, JSON and most other languages fit too. */
export const CHARS_PER_TOKEN = 3;
/** Providers count an image by its pixels, not by its bytes. */
const FILE_CHARS = 1500 * CHARS_PER_TOKEN;

export function charsOf({ content }: ModelMessage): number {
  if (typeof content === "string") return content.length;
  return content.reduce((sum, part) => sum + (part.type === "file" ? FILE_CHARS : JSON.stringify(part).length), 0);
}

export const userMessage = (text: string): ModelMessage => ({ role: "user", content: [{ type: "text", text }] });
