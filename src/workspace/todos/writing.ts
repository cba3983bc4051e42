import { z } from "zod";
import { requireMember } from "#bus/members";
import { conflict, invalid, Name } from "#kernel";
import { type Change, operation, type Session } from "#runtime";
import {
  Clear,
  createItem,
  editItem,
  Filing,
  fileItem,
  ItemRef,
  requireItem,
  Sharing,
  Title,
  Version,
} from "#workspace/items";
import { Lane, type TodoData, type TodoItem, todo } from "./kind.ts";
import { inLane, laneAfterHandover, laneAsked } from "./lanes.ts";
import { MAX_POSITION, positionBeside, topPosition } from "./order.ts";
import { Day, presentTodo, Todo } from "./schema.ts";

const MAX_NOTES_CHARS = 10_000;
const WRITES = { who: "member", effect: "write", toolset: "workspace", output: Todo } as const;

const Fields = z.object({
  title: Title,
  notes: z.string().max(MAX_NOTES_CHARS).optional().describe(`Markdown, up to ${MAX_NOTES_CHARS} characters`),
  due_date: Day.optional().describe("YYYY-MM-DD"),
  status: Lane.optional().describe("Its lane. A new one is in triage"),
  done: z.boolean().optional().describe("false reopens it into next"),
  assignee: Name.optional().describe("Gives it to this member as a task, and wakes them"),
  visibility: Sharing,
  ...Filing,
});

const Changes = z.object({
  id: ItemRef,
  ...Fields.partial().shape,
  before: ItemRef.optional().describe("Put it just before this to-do"),
  after: ItemRef.optional().describe("Or just after this one"),
  position: z.number().min(-MAX_POSITION).max(MAX_POSITION).optional().describe("Or at this place. Lower is earlier"),
  clear: Clear("notes", "due_date", "assignee"),
  version: Version,
});

function sourceOf({ actor, surface }: Session): TodoData["source"] {
  if (actor.isPerson) return null;
  return surface === "rest" || surface === "cli" ? "api" : "agent";
}

/** Its lane and assignee once these are applied. */
async function standing(
  change: Change,
  before: TodoData | undefined,
  wanted: Pick<z.output<typeof Fields>, "status" | "done"> & { assignee: string | null | undefined },
) {
  const { status: lane = "triage", assignee: former = null } = before ?? {};
  const { assignee = former } = wanted;
  const isTakenUp = former === null && assignee === change.actor.name && lane === "doing";
  const isHandedOver = assignee !== former && !isTakenUp;
  const status = laneAsked(lane, wanted) ?? (isHandedOver ? laneAfterHandover(lane, assignee) : lane);
  if (assignee !== former && assignee !== null) {
    await requireMember(change.db, assignee);
    if (status === "done") throw conflict(`A to-do that is done has no work for ${assignee}. Reopen it to assign it.`);
  }
  return { assignee, ...inLane(status, change.now, before) };
}

function placeOf(change: Change, item: TodoItem, { before, after }: Partial<z.output<typeof Changes>>) {
  if (before && after) throw invalid("Give before or after, not both.");
  if (before) return positionBeside(change, item, "before", before);
  return after ? positionBeside(change, item, "after", after) : undefined;
}

/** Read again, because its task may have had a say. */
const outcomeOf = async (change: Change, { id }: TodoItem) => presentTodo(change, await requireItem(change, todo, id));

export const createTodo = operation({
  ...WRITES,
  name: "create_todo",
  summary: "Add a to-do. With assignee it is also a task for that member, and the two stay in step.",
  http: "POST /todos",
  creates: true,
  input: Fields,
  prepare: sourceOf,
  async run(change, input, source) {
    const { title, notes = "", due_date = null, visibility } = input;
    const state = await standing(change, undefined, { ...input, assignee: input.assignee });
    const data = { notes, due_date, source, position: await topPosition(change), ...state };
    const item = await createItem(change, todo, { title, data, visibility });
    await fileItem(change, todo, item, input);
    return outcomeOf(change, item);
  },
});

async function update(change: Change, input: z.output<typeof Changes>) {
  const { title, visibility, version, clear } = input;
  const before = await requireItem(change, todo, input.id);
  const data = {
    notes: clear.includes("notes") ? "" : input.notes,
    due_date: clear.includes("due_date") ? null : input.due_date,
    position: (await placeOf(change, before, input)) ?? input.position,
    ...(await standing(change, before.data, {
      ...input,
      assignee: clear.includes("assignee") ? null : input.assignee,
    })),
  };
  const item = await editItem(change, todo, before, { title, data, visibility, version });
  await fileItem(change, todo, item, input);
  return outcomeOf(change, item);
}

export const updateTodo = operation({
  ...WRITES,
  name: "update_todo",
  summary: "Change, move or assign a to-do. What you leave out stays as it is.",
  http: "PATCH /todos/:id",
  input: Changes,
  run: update,
});

export const completeTodo = operation({
  ...WRITES,
  name: "complete_todo",
  summary: "Tick a to-do off. If it is assigned, that finishes its task too.",
  http: "POST /todos/:id/complete",
  input: z.object({ id: ItemRef }),
  run: (change, { id }) => update(change, { id, done: true, clear: [] }),
});
