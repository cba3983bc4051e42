/** What a field holds. An empty one is an empty object. `what` is a plural, for the error. */
export function jsonIn(text: string, what: string): Record<string, unknown> {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new Error(`${what} are not JSON: ${(error as Error).message}`);
  }
}

/** What would be invisible, or would reorder the text around it, is written as its escape. */
export const withHiddenShown = (text: string) =>
  text.replace(/\p{Cf}/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
