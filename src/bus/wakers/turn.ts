import { actorFor, type MemberRow } from "#bus/members";
import { type Actor, MINUTE, SECOND } from "#kernel";
import type { Services } from "#runtime";
import type { WakeRow, WakerRow } from "./store.ts";
import { type Wake, WakeError, type Waker, type WakerCall } from "./waker.ts";

const CALL_MS = 30 * SECOND;
/** A wake that is taken up is left alone this long. It outlasts any call, so only a lost server lets it run out. */
export const LEASE_MS = MINUTE;

/** A waker with everything needed to call it. */
export interface Target {
  row: WakerRow;
  kind: Waker;
  options: unknown;
  member: MemberRow;
}

export interface Taken {
  row: WakeRow;
  wake: Wake;
}

export type Batch = readonly [Taken, ...Taken[]];

/** The member, as deep in a chain of causes as the deepest of these wakes, and as untrusted as any. */
export function wokenActor({ member }: Target, batch: Batch): Actor {
  const depth = Math.max(...batch.map(({ row }) => row.depth));
  return { ...actorFor(member, "key"), cause: { depth, untrusted: batch.some(({ row }) => row.untrusted === 1) } };
}

/** Calls into a kind. Neither a fault nor a hang in it gets further than a `WakeError`. */
export async function callWaker<T>(
  services: Services,
  target: Target,
  batch: Batch,
  work: (call: WakerCall<unknown>) => Promise<T>,
  stopping?: AbortSignal,
): Promise<T | WakeError> {
  const stop = new AbortController();
  const { signal } = stop;
  const timer = setTimeout(() => stop.abort(new WakeError("unknown", "it did not answer in time")), CALL_MS);
  // A call that is under way gets a moment to end, because cutting it off leaves its outcome unknown.
  let grace: NodeJS.Timeout | undefined;
  const windDown = () => {
    grace = setTimeout(() => stop.abort(new WakeError("unknown", "the server stopped during the call")), 2 * SECOND);
  };
  if (stopping?.aborted) windDown();
  else stopping?.addEventListener("abort", windDown);
  const cutOff = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

  try {
    const { row, options } = target;
    return await Promise.race([
      cutOff,
      work({ id: row.id, options, services, actor: wokenActor(target, batch), signal }),
    ]);
  } catch (err) {
    if (err instanceof WakeError) return err;
    services.log.error({ err, waker: target.kind.kind }, "fault in a waker");
    return new WakeError("permanent", "its waker met a fault, which the server's log describes");
  } finally {
    clearTimeout(timer);
    clearTimeout(grace);
    stopping?.removeEventListener("abort", windDown);
  }
}
