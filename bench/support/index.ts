export * from "./floor.ts";
export * from "./measure.ts";
export * from "./peer.ts";
export * from "./processes.ts";
export * from "./requests.ts";
export * from "./workloads.ts";

export type Report = (
  label: string,
  value: number,
  target?: { unit?: string; atLeast?: number; atMost?: number },
) => void;
export type Scenario = (report: Report) => Promise<void>;
