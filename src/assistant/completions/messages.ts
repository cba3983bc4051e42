import type { languageModel } from "#workspace/models";

export type Model = Awaited<ReturnType<typeof languageModel>>;
export type ModelRequest = Parameters<Model["doStream"]>[0];
export type ModelMessage = ModelRequest["prompt"][number];
export type ModelTool = Extract<NonNullable<ModelRequest["tools"]>[number], { type: "function" }>;

/** Fewer than prose has, so that code, JSON and most other languages fit too. */
export const CHARS_PER_TOKEN = 3;

export const charsOf = ({ content }: ModelMessage) => JSON.stringify(content).length;

export const userMessage = (text: string): ModelMessage => ({ role: "user", content: [{ type: "text", text }] });
