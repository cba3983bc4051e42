export { askModel, type Completion, complete, type ModelChoice } from "./complete.ts";
export { ModelFailure } from "./failures.ts";
export { CHARS_PER_TOKEN, charsOf, type ModelMessage, type ModelTool, type UserPart, userMessage } from "./messages.ts";
export type { ToolCall } from "./streaming.ts";
