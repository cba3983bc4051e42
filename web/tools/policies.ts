export const POLICIES = { on: "On", ask: "Ask first", off: "Off" };
export type Policy = keyof typeof POLICIES;
