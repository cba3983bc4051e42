import type { Db } from "#storage";
import type { RunRow } from "./store.ts";

function noteFor(status: RunRow["status"], calls: readonly string[]): string | undefined {
  const made = calls.length > 0 ? ` I had already called ${[...new Set(calls)].join(", ")}.` : "";
  if (status !== "stopped" && status !== "failed")
    return `(This is on hold, and another run of mine will finish it.${made} I will not start it again.)`;
  // Nothing was done and nobody withdrew it, so the request still stands.
  if (status === "failed" && calls.length === 0) return undefined;
  const ending = status === "stopped" ? "I was stopped" : "I failed";
  return `(${ending} before I could answer.${made} I will not take this up again unless I am asked to.)`;
}

/**
 * What the agent is reminded of after each of these messages that has had a run but no answer. Bare, such a message
 * would read as new, and this run would carry it out, calls and all.
 */
export async function unfinishedIn(db: Db, { agent, thread_id }: RunRow, messageIds: string[]) {
  if (messageIds.length === 0) return new Map<string, string | undefined>();
  const rows = await db
    .selectFrom("runs")
    .leftJoin("run_steps", (calls) =>
      calls.onRef("run_id", "=", "runs.id").on("kind", "=", "tool").on("state", "in", ["ok", "unknown"]),
    )
    .select(["message_id", "status", "name", "state"])
    .$narrowType<{ message_id: string }>()
    .where((run) => run.and({ thread_id, agent }))
    .where("message_id", "in", messageIds)
    .where("status", "!=", "done")
    // Such a run follows up a message that has had its answer.
    .where("trigger", "!=", "reply")
    .orderBy("number")
    .execute();

  const callsFor = (id: string) =>
    rows
      .filter(({ message_id }) => message_id === id)
      .flatMap(({ name, state }) => (name === null ? [] : state === "ok" ? name : `${name} (outcome unknown)`));
  const statuses = new Map(rows.map(({ message_id, status }) => [message_id, status]));
  return new Map([...statuses].map(([id, status]) => [id, noteFor(status, callsFor(id))]));
}
