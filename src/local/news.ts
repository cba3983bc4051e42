import { setTimeout as sleep } from "node:timers/promises";
import type { OutputOf } from "#app";
import { SECOND } from "../kernel/clock.ts";
import { messageEnvelope, taskEnvelope } from "../kernel/envelope/index.ts";
import { asBusError, type BusError } from "../kernel/errors.ts";
import { callBus } from "./bus.ts";
import type { Access } from "./connections.ts";

export type News = OutputOf<"wait_for_wake">;

const WAIT_SECONDS = 25;
const RETRY_SECONDS = [0.25, 0.5, 1, 2, 4];

export const isEmpty = ({ messages, tasks }: News) => messages.length + tasks.length === 0;

export const envelopesOf = ({ messages, tasks }: Pick<News, "messages" | "tasks">) => [
  ...messages.map(messageEnvelope),
  ...tasks.map((task) => taskEnvelope(task, task.news)),
];

/** Ends early, and without an error, once the signal is aborted. */
export const pause = (ms: number, signal: AbortSignal) => sleep(ms, undefined, { signal }).catch(() => {});

interface Waiting {
  since: number;
  signal: AbortSignal;
  /** 0 only looks. */
  seconds?: number | undefined;
  /** Called once for each spell in which the bus does not answer. */
  onTrouble?: ((error: BusError) => void) | undefined;
}

/** One long poll, tried until the bus answers. Resolves to nothing once aborted, and rejects if the key is refused. */
export async function nextNews(access: Access, { since, signal, seconds = WAIT_SECONDS, onTrouble }: Waiting) {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const timeoutMs = (seconds + 10) * SECOND;
      return await callBus(access, "GET /wake", { since, timeout_seconds: seconds }, { timeoutMs, signal });
    } catch (thrown) {
      const error = asBusError(thrown);
      if (error.code === "unauthorized" || error.code === "forbidden") throw error;
      if (failures === 0 && !signal.aborted) onTrouble?.(error);
      await pause((error.retryAfterSeconds ?? RETRY_SECONDS[failures] ?? 5) * SECOND, signal);
    }
  }
  return undefined;
}
