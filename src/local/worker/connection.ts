import { createWriteStream, openAsBlob } from "node:fs";
import { pipeline } from "node:stream/promises";
import { asBusError, BusError, SECOND } from "#kernel";
import type { Assignment, Claim, Failure } from "#kernel/worker-jobs";
import { exchange, failureOf } from "../bus.ts";
import type { Access } from "../connections.ts";
import { pause } from "../news.ts";

const CLAIM_SECONDS = 25;
/** A quarter of a lease, so that a few can be lost. */
const HEARTBEAT_SECONDS = 15;
const RETRY_SECONDS = [0.25, 0.5, 1, 2, 4];
const PASSING: readonly string[] = ["unavailable", "rate_limited", "internal"];

/** The worker's side of the protocol. Each request is tried until the bus answers it or the signal is aborted. */
export function connect({ url, key }: Access, log: (line: string) => void) {
  const headers = { authorization: `Bearer ${key}` };
  const base = `${url}/api/worker`;

  async function persistently<T>(signal: AbortSignal, request: () => Promise<T>): Promise<T> {
    for (let failures = 0; ; failures++) {
      try {
        return await request();
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof BusError && PASSING.includes(error.code))) throw error;
        if (failures === 0) log(`${error.message} Still trying.`);
        await pause((error.retryAfterSeconds ?? RETRY_SECONDS[failures] ?? 5) * SECOND, signal);
      }
    }
  }

  const post = (path: string, body: object, signal: AbortSignal, waitSeconds = 0) =>
    persistently(signal, async () => {
      const timeoutMs = (waitSeconds + 10) * SECOND;
      const sent = { ...body, wait_seconds: waitSeconds };
      const answer = await exchange(base + path, { method: "POST", headers, body: sent, signal, timeoutMs });
      if (answer.status !== 200 || !answer.json) throw failureOf(url, answer);
      return answer.json;
    });

  async function transfer(path: string, init: RequestInit): Promise<Response> {
    const response = await fetch(base + path, { ...init, headers, redirect: "error" }).catch(() => {
      throw new BusError("unavailable", `The bus at ${url} cannot be reached.`);
    });
    if (response.ok) return response;
    if (response.status === 413)
      throw new BusError("too_long", "The bus, or a proxy before it, refused the result as too large.");
    const json = (await response.json().catch(() => undefined)) as Record<string, unknown> | undefined;
    throw failureOf(url, { status: response.status, headers: Object.fromEntries(response.headers), json });
  }

  return {
    claim: async (claim: Omit<Claim, "wait_seconds">, signal: AbortSignal) =>
      (await post("/claim", claim, signal, CLAIM_SECONDS)).assignment as Assignment | null,

    holding({ lease }: Assignment) {
      const at = `/leases/${lease}`;
      return {
        heartbeat: (signal: AbortSignal) => post(`${at}/heartbeat`, {}, signal, HEARTBEAT_SECONDS),
        fail: (failure: Failure, signal: AbortSignal) => post(`${at}/failure`, failure, signal),
        release: (signal: AbortSignal) => post(`${at}/release`, {}, signal),
        async download(path: string, signal: AbortSignal) {
          const { body } = await persistently(signal, () => transfer(`${at}/input`, { signal }));
          await pipeline(body ?? [], createWriteStream(path), { signal });
        },
        upload: (path: string, signal: AbortSignal) =>
          persistently(signal, async () => {
            const response = await transfer(`${at}/output`, { method: "PUT", body: await openAsBlob(path), signal });
            await response.body?.cancel();
          }),
      };
    },
  };
}

export type Holding = ReturnType<ReturnType<typeof connect>["holding"]>;

/** The job is no longer this worker's, or the worker no longer the bus's. */
export const isLoss = (error: unknown) => ["conflict", "unauthorized"].includes(asBusError(error).code);
