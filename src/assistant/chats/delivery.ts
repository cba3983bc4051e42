import { actorIn, type RunRow, runEnded, updateRun } from "#assistant/runs";
import { isChat, isRoomMember, postToRoom, updateMessage } from "#bus/conversations";
import { findMember } from "#bus/members";
import { type Change, on } from "#runtime";
import { saveBlocks } from "./blocks.ts";

const ITEM_ID = /\b[a-z]+_[0-9a-f]{26}\b/;

/** The model and tools behind an answer, and the items that its calls made. A result's first id is its own. */
async function makingOf({ db }: Change, run: RunRow) {
  const steps = await db
    .selectFrom("run_steps")
    .select(["kind", "name", "output"])
    .where("run_id", "=", run.id)
    .where("state", "=", "ok")
    .orderBy("number")
    .execute();
  const calls = steps.filter(({ kind }) => kind === "tool");
  const ids = calls
    .filter(({ name }) => name.startsWith("create_") || name === "update_artifact")
    .flatMap(({ output }) => ITEM_ID.exec(output)?.[0] ?? []);
  const touched = db
    .selectFrom("items")
    .select(["id", "kind", "title"])
    .where("id", "in", ids)
    .where("updated_by", "=", run.member)
    .where("seq", ">", run.seq)
    .orderBy("seq");
  return {
    model: steps.findLast(({ kind }) => kind === "model")?.name,
    tools: [...new Set(calls.map(({ name }) => name))],
    made: ids.length > 0 ? await touched.execute() : [],
  };
}

/** In the commit that ends the run, so that neither an answer nor its artifacts are lost or made twice. */
export const delivery = on(runEnded, async (change, run) => {
  const { db } = change;
  const { room } = run;
  if (!isChat(room) || run.status === "stopped" || !(await isRoomMember(db, run.member, room))) return;
  const agent = await findMember(db, run.agent);
  if (!agent) return;

  const { made, ...making } = await makingOf(change, run);
  const { text, saved } = run.error === null ? await saveBlocks(change, run) : { text: run.error, saved: [] };
  const attachments = [...made, ...saved].map(({ id, kind, title }) => ({ id, kind, title }));
  const speaking = { ...change, actor: actorIn(run, agent) };
  const answer = await postToRoom(speaking, room, { text, metadata: { ...making, attachments } });
  await updateMessage(db, answer, {
    in_reply_to: run.message_id,
    external_ref: run.id,
    error: run.reason && `The run gave no answer (${run.reason})`,
  });
  // All in the chat can read the run, so it must not keep the content of a private artifact.
  await updateRun(db, run.id, { answer_id: answer.id, text: saved.length > 0 ? text : run.text });
});
