import { mkdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { BusError, MINUTE, messageOf, plural, SECOND, truncate } from "#kernel";
import { type Assignment, checkOrder, MAX_REASON_CHARS, Order } from "#kernel/worker-jobs";
import { pause } from "../news.ts";
import { type Holding, isLoss } from "./connection.ts";
import { type Toolkit, Unworkable, withWorkbench } from "./workbench.ts";

/** After this the bus learns of an attempt's end from its lease. */
const REPORT_MS = 5 * SECOND;

export interface Workplace {
  toolkit: Toolkit;
  sandbox: boolean;
  timeoutMinutes: number;
  /** Aborts when the worker is told to stop. */
  signal: AbortSignal;
}

function produce({ toolkit, sandbox }: Workplace, assignment: Assignment, held: Holding, signal: AbortSignal) {
  // The allow-list holds on this machine whatever the bus sends.
  const order = checkOrder(Order.parse(assignment.order));
  const maxBytes = Number(assignment.max_output_bytes);
  return withWorkbench({ sandbox, signal }, async (bench) => {
    // The file's own name never reaches this machine.
    const input = `source/input.${order.source}`;
    await mkdir(join(bench.folder, "source"));
    await held.download(join(bench.folder, input), signal);
    const output = await toolkit.perform(bench, { order, input, maxBytes });
    if ((await stat(output)).size > maxBytes)
      throw new Unworkable("The result is larger than the bus's MAX_UPLOAD_MB.");
    await held.upload(output, signal);
  });
}

async function keepLease(held: Holding, signal: AbortSignal): Promise<void> {
  // A server that is stopping answers at once.
  while (!signal.aborted) await Promise.all([held.heartbeat(signal), pause(SECOND, signal)]);
}

/** Does one job, tells the bus how that went, and gives the same in words. */
export async function attempt(workplace: Workplace, assignment: Assignment, held: Holding): Promise<string> {
  const { timeoutMinutes, signal: stopping } = workplace;
  const ending = new AbortController();
  const stop = () => ending.abort();
  const overdue = () => ending.abort(new Unworkable(`It took longer than ${plural(timeoutMinutes, "minute")}.`));
  const timer = setTimeout(overdue, timeoutMinutes * MINUTE);
  stopping.addEventListener("abort", stop);
  if (stopping.aborted) stop();
  let isDelivering = false;
  // Storing the result ends the lease too, and that news may come before the upload's own answer.
  keepLease(held, ending.signal).catch((error) => isDelivering || ending.abort(error));
  const upload: Holding["upload"] = (...request) => {
    isDelivering = true;
    return held.upload(...request);
  };

  try {
    await produce(workplace, assignment, { ...held, upload }, ending.signal);
    return "completed";
  } catch (thrown) {
    const error = ending.signal.aborted ? ending.signal.reason : thrown;
    if (isLoss(error)) return "dropped: the bus has ended it, or taken it back";
    const reason = truncate(messageOf(error), MAX_REASON_CHARS);
    const transient = !(error instanceof Unworkable || error instanceof BusError);
    const patience = AbortSignal.timeout(REPORT_MS);
    const outcome = stopping.aborted ? "handed back" : `failed: ${reason}`;
    await (stopping.aborted ? held.release(patience) : held.fail({ reason, transient }, patience)).catch(() => {});
    return outcome;
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener("abort", stop);
    stop();
  }
}
