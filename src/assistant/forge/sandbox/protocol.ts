// What the server and a function's thread say to each other. The thread loads this, so it imports nothing.

export const MAX_VALUE_CHARS = 100_000;
export const MAX_REQUESTS = 20;
export const MAX_REQUEST_CHARS = 500_000;
export const MAX_LOG_CHARS = 10_000;

export interface Assignment {
  wasmModule: WebAssembly.Module;
  memoryMb: number;
  source: string;
  /** JSON. Without it the source is only loaded. */
  input: string | undefined;
  hasNetwork: boolean;
}

export type Fault = "threw" | "no_handler" | "stuck" | "memory" | "output" | "crashed";

/** Every string here was made by the function. */
export type Report =
  | { type: "started" }
  | { type: "log"; line: string }
  | { type: "request"; id: number; json: string }
  | { type: "returned"; json: string }
  | { type: "failed"; fault: Fault; said?: string };

export type Reply = { id: number } & (
  | { status: number; headers: Record<string, string>; text: string }
  | { error: string }
);
