import { z } from "zod";
import { postToRoom, requireRoom, roomEvent, roomsOf } from "#bus/conversations";
import { Id, invalid, Limit, Name, newId, notFound, PageBudget } from "#kernel";
import { operation } from "#runtime";
import { askForApproval, settleSteps } from "./changes.ts";
import { OnePlan, onePlan, Plan, PlanStatus, presentPlan, StepDrafts, Summary, Title } from "./schema.ts";
import { type PlanRow, requirePlan } from "./store.ts";

export const proposePlan = operation({
  name: "propose_plan",
  summary:
    "Propose work for a person to approve. No task exists until they do, so stop and wait_for_messages; then read get_plan, since they may have edited it.",
  http: "POST /plans",
  who: "member",
  effect: "write",
  input: z.object({
    room: Name,
    title: Title.describe("Up to 200 characters"),
    summary: Summary.describe("Up to 4000 characters"),
    tasks: StepDrafts,
    note: z.string().trim().max(2000).optional().describe("Shown above the card"),
  }),
  output: OnePlan,
  async run(change, { room, title, summary, tasks, note }) {
    const { db, actor, now } = change;
    await requireRoom(change, room);
    const id = newId("pln");
    const plan: PlanRow = {
      ...{ id, room, title, summary },
      seq: change.emit("plan.proposed", roomEvent(room, id)),
      author: actor.name,
      status: "pending",
      version: 1,
      steps: await settleSteps(change, room, tasks),
      edited_by: null,
      created_at: now,
      updated_at: now,
    };
    await db.insertInto("plans").values(plan).execute();
    await askForApproval(change, plan);
    await postToRoom(change, room, { text: note || `Proposed a plan: ${title}`, about: id, evenIfPaused: true });
    return onePlan(change, plan);
  },
});

export const getPlan = operation({
  name: "get_plan",
  summary:
    "Read a plan by id, or a room's latest, with the person's decision and edits. Work on it only while it is executing.",
  http: "GET /plans/:id",
  who: "member",
  effect: "read",
  argumentAliases: { plan_id: "id" },
  input: z.object({ id: Id.optional(), room: Name.optional() }),
  output: OnePlan,
  async run(view, { id, room }) {
    if (id !== undefined) return onePlan(view, await requirePlan(view, id));
    if (room === undefined) throw invalid("Give the plan's id, or a room for its latest plan.");
    await requireRoom(view, room);
    const latest = await view.db
      .selectFrom("plans")
      .selectAll()
      .where("room", "=", room)
      .orderBy("seq", "desc")
      .limit(1)
      .executeTakeFirst();
    if (!latest) throw notFound(`The room ${room} has no plan yet. propose_plan makes one.`);
    return onePlan(view, latest);
  },
});

export const listPlans = operation({
  name: "list_plans",
  summary: "List the plans in your rooms, newest first. While more is true, pass the last seq as before.",
  http: "GET /plans",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({
    room: Name.optional(),
    status: PlanStatus.optional(),
    before: z.int().min(0).optional(),
    limit: Limit,
  }),
  output: z.object({ plans: z.array(Plan), more: z.boolean() }),
  async run(view, { room, status, before = Number.MAX_SAFE_INTEGER, limit }) {
    let query = view.db.selectFrom("plans").selectAll().where("seq", "<", before);
    if (status) query = query.where("status", "=", status);
    if (room) query = query.where("room", "=", (await requireRoom(view, room)).room);
    else if (!view.actor.isAdmin) {
      const rooms = await roomsOf(view.db, view.actor.name);
      query = query.where((plan) => plan.or(rooms.map((name) => plan("room", "=", name))));
    }
    const found = await query
      .orderBy("seq", "desc")
      .limit(limit + 1)
      .execute();
    const { rows, more } = new PageBudget(view.actor, limit).take(
      await Promise.all(found.map((plan) => presentPlan(view, plan))),
    );
    return { plans: rows, more };
  },
});
