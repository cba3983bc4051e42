import { findMessage, isOpen, requireThread } from "#bus/conversations";
import { addProgress, answer } from "#bus/mail";
import { preview, SECOND, truncate, wellFormed } from "#kernel";
import type { Change, Services } from "#runtime";
import { moveWake } from "./states.ts";
import { advanceWake, type WakeRow } from "./store.ts";
import { callWaker, type Taken, type Target } from "./turn.ts";
import { type JobReport, WakeError } from "./waker.ts";

const SLOWEST_POLL_MS = 30 * SECOND;
const PROGRESS_CHARS = 1000;
const LINES_PER_POLL = 100;

/** Asks after a job, and returns what records the answer. That must run as the woken member. */
export async function poll(services: Services, target: Target, taken: Taken, stopping: AbortSignal) {
  const { kind } = target;
  const { row, wake } = taken;
  const job = { ref: row.ref ?? row.id, wake, count: row.polls + 1 };
  const outcome = await callWaker(services, target, [taken], async (call) => kind.poll?.(job, call), stopping);
  const report = outcome instanceof WakeError ? reportOf(outcome) : (outcome ?? { state: "running" });
  const pauseMs = Math.min((kind.pollEveryMs ?? SECOND) * 1.1 ** job.count, SLOWEST_POLL_MS);
  const retryAfterMs = (outcome instanceof WakeError && outcome.retryAfterMs) || 0;
  return (change: Change) => record(change, row, report, Math.ceil(Math.max(pauseMs, retryAfterMs)));
}

/** A job outlives a poll that fails for now. Its request's deadline ends the asking. */
const reportOf = ({ failure, message }: WakeError): JobReport =>
  failure === "transient" || failure === "unknown" ? { state: "running" } : { state: "failed", reason: message };

async function record(change: Change, before: WakeRow, report: JobReport, pauseMs: number) {
  const { db, now, settings } = change;
  const lines = report.progress ?? [];
  const row = await advanceWake(db, before, {
    polls: before.polls + 1,
    progress_lines: Math.max(before.progress_lines, lines.length),
    due_at: report.state === "replied" ? null : now + pauseMs,
  });
  const request = row?.message_id ? await findMessage(db, row.message_id) : undefined;
  // The first reply wins, and the agent may have given it with the tool.
  if (!row || !request || !isOpen(request)) return;

  for (const line of lines.slice(before.progress_lines).slice(-LINES_PER_POLL)) {
    await addProgress(change, request, truncate(wellFormed(line), PROGRESS_CHARS));
  }
  if (report.state === "failed") {
    await moveWake(change, row, { state: "failed", error: preview(wellFormed(report.reason), 300) });
  } else if (report.state === "replied") {
    const thread = await requireThread(change, request.thread_id);
    await answer(change, request, thread, withinBytes(wellFormed(report.text), settings.MAX_BODY_BYTES));
  }
}

/** A job cannot be told to send its answer in parts, as an agent is. */
function withinBytes(text: string, limit: number): string {
  const bytes = Buffer.byteLength(text);
  if (bytes <= limit) return text;
  const remark = `\n\n(Cut short: the answer was ${bytes} bytes.)`;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, limit - remark.length - 3)));
  return truncate(text, read) + remark;
}
