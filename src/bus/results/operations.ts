import { z } from "zod";
import { postToRoom, requireRoom, roomEvent } from "#bus/conversations";
import { findPlan, requirePlan } from "#bus/plans";
import { codeOf, requireTask } from "#bus/tasks";
import { forbidden, Id, invalid, Name, newId, tooLong } from "#kernel";
import { operation, type View, validate } from "#runtime";
import { CardKind, PAYLOADS } from "./cards.ts";
import { askForReview } from "./deciding.ts";
import { OneResult, oneResult } from "./schema.ts";
import { type ResultRow, requireResult, titleOfResult } from "./store.ts";

const MAX_PAYLOAD_BYTES = 12_000;

export const postResult = operation({
  name: "post_result",
  summary: "Hand finished work to a person for review, as a card in a room. Their decision arrives in your inbox.",
  http: "POST /results",
  who: "member",
  effect: "write",
  input: z.object({
    room: Name,
    kind: CardKind,
    payload: z
      .record(z.string(), z.unknown())
      .describe(
        "Up to 12 KB. pr {url,title,repo?,number?,state?,branch?,base?,additions?,deletions?,files?,checksPassed?,checksTotal?}; tests {passed,failed,skipped?,runner?,duration?,failures?,note?}; file {name,url?,size?,type?,preview?}; screenshot {url (https),name?,caption?}; text {body,title?}",
      ),
    note: z.string().trim().max(2000).optional().describe("Shown above the card"),
    task_id: Id.optional(),
    plan_id: Id.optional(),
  }),
  output: OneResult,
  prepare(_session, { kind, payload }) {
    if (Buffer.byteLength(JSON.stringify(payload)) > MAX_PAYLOAD_BYTES) {
      throw tooLong(`payload may be at most ${MAX_PAYLOAD_BYTES} bytes as JSON. Shorten it, and link to the rest.`);
    }
    return JSON.stringify(validate(PAYLOADS[kind], payload, ["payload"]));
  },
  async run(change, { room, kind, note, task_id, plan_id }, payload) {
    await requireRoom(change, room);
    const result: ResultRow = {
      ...{ id: newId("res"), room, kind, payload },
      ...(await tiesOf(change, room, task_id, plan_id)),
      author: change.actor.name,
      note: note || null,
      status: "pending",
      version: 1,
      created_at: change.now,
    };
    await change.db.insertInto("results").values(result).execute();
    change.emit("result.posted", roomEvent(room, result.id));
    await askForReview(change, result);
    await postToRoom(change, room, {
      text: note || `Posted a result: ${titleOfResult(result)}`,
      about: result.id,
      evenIfPaused: true,
    });
    return oneResult(change, result);
  },
});

async function tiesOf(view: View, room: string, taskId: string | undefined, planId: string | undefined) {
  const task = taskId === undefined ? undefined : await requireTask(view, taskId);
  const named = planId === undefined ? undefined : await requirePlan(view, planId);
  if (named && named.room !== room) throw invalid(`That plan is in the room ${named.room}. Post the result there.`);
  if (!task) return { task_id: null, plan_id: named?.id ?? null };

  if (task.room !== room)
    throw invalid(`${codeOf(task)} does not belong to the room ${room}. Leave out task_id, or post in its room.`);
  if (named && named.id !== task.plan_id) throw invalid(`${codeOf(task)} is no step of that plan. Leave out plan_id.`);
  const plan = task.plan_id === null ? undefined : await findPlan(view.db, task.plan_id);
  if (view.actor.name !== task.assignee && view.actor.name !== plan?.author) {
    throw forbidden(`A result for ${codeOf(task)} must come from its assignee or its plan's author.`);
  }
  return { task_id: task.id, plan_id: task.plan_id };
}

export const getResult = operation({
  name: "get_result",
  summary: "Read a result card, with the person's decision.",
  http: "GET /results/:id",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({ id: Id }),
  output: OneResult,
  run: async (view, { id }) => oneResult(view, await requireResult(view, id)),
});
