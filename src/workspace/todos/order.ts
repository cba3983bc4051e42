import { invalid } from "#kernel";
import type { Change } from "#runtime";
import { requireItem, saveItem, visibleItems, withData } from "#workspace/items";
import { type TodoItem, todo } from "./kind.ts";

export const MAX_POSITION = 1e9;
/** Several times the smallest step that a number as large as `MAX_POSITION` can take. */
const MIN_GAP = 1e-6;

/** Before everyone's to-dos, so that the newest is first in whichever list it is seen. */
export async function topPosition({ db }: Change): Promise<number> {
  const first = await db
    .selectFrom("items")
    .select("position")
    .where("kind", "=", todo.name)
    .where("archived_at", "is", null)
    .orderBy("position")
    .limit(1)
    .executeTakeFirst();
  return Math.floor(first?.position ?? 1) - 1;
}

/** The position just before or after another to-do. Where there is no room, its nearest neighbours make some. */
export async function positionBeside(change: Change, moved: TodoItem, side: "before" | "after", ref: string) {
  const anchor = await requireItem(change, todo, ref);
  if (anchor.id === moved.id) throw invalid(`A to-do cannot be put ${side} itself. Name another.`);
  const [sign, beyond, outwards] = side === "after" ? ([1, ">", "asc"] as const) : ([-1, "<", "desc"] as const);
  const start = anchor.data.position;
  const neighbours = visibleItems(change, [todo])
    .selectAll()
    .where("id", "!=", moved.id)
    .where(({ eb, refTuple, tuple }) => eb(refTuple("position", "id"), beyond, tuple(start, anchor.id)))
    .orderBy("position", outwards)
    .orderBy("id", outwards);

  const crowd: TodoItem[] = [];
  let gap = 0;
  while (gap < MIN_GAP) {
    const row = await neighbours.limit(1).offset(crowd.length).executeTakeFirst();
    const neighbour = row && withData(todo, row);
    gap = neighbour ? Math.abs(neighbour.data.position - start) / (crowd.length + 2) : 1;
    if (neighbour && gap < MIN_GAP) crowd.push(neighbour);
  }
  for (const [index, neighbour] of crowd.entries()) {
    await saveItem(change, todo, neighbour, { data: { position: start + sign * gap * (index + 2) } });
  }
  return start + sign * gap;
}
