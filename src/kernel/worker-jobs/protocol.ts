// What a worker and the server say to each other, under /api/worker.
import { z } from "zod";
import { CAPABILITIES } from "./catalogue.ts";
import type { Order } from "./order.ts";

export const MAX_REASON_CHARS = 1000;

export const Waiting = z.object({ wait_seconds: z.number().min(0).default(0) });

export const Claim = Waiting.extend({
  capability: z.enum(CAPABILITIES),
  /** Those that it knows, which may be more or fewer than this server does. */
  operations: z.array(z.string().max(100)).min(1).max(100),
  program: z.string().max(100),
  sandboxed: z.boolean(),
});
export type Claim = z.output<typeof Claim>;

export interface Assignment {
  job_id: string;
  /** Names this attempt in every further request. */
  lease: string;
  order: Order;
  max_output_bytes: number;
}

export const Failure = z.object({
  reason: z.string().max(MAX_REASON_CHARS),
  /** The fault was not the input's, so another attempt may succeed. */
  transient: z.boolean(),
});
export type Failure = z.output<typeof Failure>;
