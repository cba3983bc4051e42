import { z } from "zod";
import { roomEvent } from "#bus/conversations";
import { DecisionNote, decide, fileReview, findReview, onDecision, recordDecision, tellRequester } from "#bus/reviews";
import { conflict, Id } from "#kernel";
import { type Change, hook, operation } from "#runtime";
import { OneResult, oneResult } from "./schema.ts";
import { type ResultRow, requireResult, titleOfResult } from "./store.ts";

const BY_A_PERSON = {
  who: "person",
  effect: "write",
  input: z.object({ id: Id, version: z.int().optional(), note: DecisionNote }),
  output: OneResult,
} as const;
type Word = z.output<typeof BY_A_PERSON.input>;

/** When a card is posted, or its decision undone. A reaction may keep it from all but administrators. */
export const resultWaiting = hook<{ result: ResultRow; isForAdmins: boolean }>("result about to wait for review");

export async function askForReview(change: Change, result: ResultRow) {
  const waiting = { result, isForAdmins: false };
  await change.trigger(resultWaiting, waiting);
  const { id, room, note, version, author } = result;
  const choices = [
    { decision: "approve", label: "Approve" },
    { decision: "changes", label: "Request changes", takes_note: true },
  ];
  const title = titleOfResult(result);
  return fileReview(change, {
    id,
    kind: "result",
    subject: id,
    title,
    detail: note,
    room: waiting.isForAdmins ? null : room,
    version,
    requested_by: author,
    choices,
  });
}

const SAID = { approved: "Approved", changes_requested: "Requested changes to", pending: "Withdrew the decision on" };

async function setStatus(
  change: Change,
  result: ResultRow,
  values: Pick<ResultRow, "status" | "version">,
  note?: string,
) {
  await change.db.updateTable("results").set(values).where("id", "=", result.id).execute();
  change.emit(`result.${values.status === "pending" ? "reopened" : values.status}`, roomEvent(result.room, result.id));
  const text = `${SAID[values.status]} your result "${titleOfResult(result)}" (${result.id}).`;
  await tellRequester(change, result.author, { about: result.id, text, note });
  return { ...result, ...values };
}

export const onResultDecision = onDecision("result", async (change, { subject, version }, { decision, note }) => {
  const status = decision === "approve" ? "approved" : "changes_requested";
  await setStatus(change, await requireResult(change, subject), { status, version }, note);
});

async function decideResult(change: Change, decision: "approve" | "changes", { id, ...word }: Word) {
  await requireResult(change, id);
  const review = await findReview(change.db, "result", id);
  if (!review) throw conflict("This result was already decided. Undo that first.");
  await decide(change, review, { ...word, decision });
  return oneResult(change, await requireResult(change, id));
}

export const approveResult = operation({
  ...BY_A_PERSON,
  name: "approve_result",
  summary: "Approve a result, and tell its author.",
  http: "POST /results/:id/approve",
  run: (change, word) => decideResult(change, "approve", word),
});

export const requestChanges = operation({
  ...BY_A_PERSON,
  name: "request_changes",
  summary: "Ask a result's author for changes.",
  http: "POST /results/:id/changes",
  run: (change, word) => decideResult(change, "changes", word),
});

export const undoDecision = operation({
  ...BY_A_PERSON,
  name: "undo_result_decision",
  summary: "Take back the decision on a result, which then waits again, and tell its author.",
  http: "POST /results/:id/undo",
  async run(change, { id, version, note }) {
    const result = await requireResult(change, id);
    if (result.status === "pending") throw conflict("This result has no decision to undo.");
    if (version !== undefined && version !== result.version)
      throw conflict("This result was decided again since you saw it.");
    await recordDecision(change, { ...result, kind: "result" }, { decision: "undo", note });
    const pending = await setStatus(change, result, { status: "pending", version: result.version + 1 }, note);
    await askForReview(change, pending);
    return oneResult(change, pending);
  },
});
