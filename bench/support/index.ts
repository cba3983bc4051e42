export * from "./floor.ts";
export * from "./measure.ts";
export * from "./processes.ts";
export * from "./requests.ts";

export type Report = (
  label: string,
  value: number,
  target?: { unit?: string; atLeast?: number; atMost?: number },
) => void;
export type Scenario = (report: Report) => Promise<void>;
