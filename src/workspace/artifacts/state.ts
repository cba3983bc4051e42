// What an interactive page saves is kept beside its artifact, so a click makes no version and spoils no one's edit.
import { z } from "zod";
import { tooLong } from "#kernel";
import { type Change, operation } from "#runtime";
import type { Db } from "#storage";
import { audienceOf, checkMay, ItemRef, mayEdit, requireItem } from "#workspace/items";
import { type Artifact, artifact } from "./kind.ts";

declare module "#storage" {
  interface Tables {
    artifact_states: { item_id: string; state: string };
  }
}

const MAX_STATE_CHARS = 200_000;

export async function stateOf(db: Db, id: string): Promise<unknown> {
  const row = await db.selectFrom("artifact_states").select("state").where("item_id", "=", id).executeTakeFirst();
  return row && JSON.parse(row.state);
}

export async function saveState(change: Change, item: Artifact, value: unknown): Promise<void> {
  checkMay(mayEdit, change, artifact, item);
  const state = JSON.stringify(value);
  if (state.length > MAX_STATE_CHARS) throw tooLong(`A page may save at most ${MAX_STATE_CHARS} characters of JSON.`);
  await change.db
    .insertInto("artifact_states")
    .values({ item_id: item.id, state })
    .onConflict((row) => row.column("item_id").doUpdateSet({ state }))
    .execute();
  // Not an `artifact` event, on which every list would be read and the content indexed again.
  change.emit("artifact_state.saved", { subject: item.id, audience: audienceOf(artifact, item) });
}

export const saveArtifactState = operation({
  name: "save_artifact_state",
  summary: "Replace what an interactive page has saved, with any JSON value. Its version stays as it is.",
  http: "PUT /artifacts/:id/state",
  who: "member",
  effect: "write",
  toolset: "workspace",
  unlisted: true,
  input: z.object({ id: ItemRef, state: z.unknown().optional() }),
  output: z.object({ id: z.string() }),
  async run(change, { id, state = {} }) {
    const item = await requireItem(change, artifact, id);
    await saveState(change, item, state);
    return { id: item.id };
  },
});
