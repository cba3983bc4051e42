import { z } from "zod";
import { runEnded, startProcedure } from "#assistant/runs";
import { on, operation, prunes } from "#runtime";
import { collection, findItem, type Item, ItemRef, type Kind, requireEditable } from "#workspace/items";
import { tell } from "../events.ts";
import { sourceKindsAmong } from "../evidence.ts";
import { policyOf } from "../policies/policy.ts";
import { checklistOf, countsOf, summaryOf } from "./checklist.ts";
import { compilation, TRIGGER } from "./procedure.ts";
import { changedSources } from "./sources.ts";

/** Bounds what one call can spend, and the length of a run. */
const MAX_SOURCES = 250;

export const compileCollection = (kinds: readonly Kind[]) =>
  operation({
    name: "compile_collection",
    summary:
      "Start a pass that compiles a collection's new and changed items into knowledge pages. It runs in the background: follow it with get_change_brief. While one runs, this gives that one.",
    http: "POST /knowledge-passes",
    who: "member",
    effect: "write",
    toolset: "assistant",
    input: z.object({
      collection: ItemRef.describe("Its name or id"),
      reread: z.boolean().default(false).describe("Read unchanged items too, as after a change of policy or model"),
    }),
    output: z.object({ id: z.string().describe("Of the pass, its brief and its run"), started: z.boolean() }),
    async run(change, { collection: ref, reread }) {
      const { db, actor, now } = change;
      const home = await requireEditable(change, collection, ref);
      const collection_id = home.id;
      const running = db.selectFrom("knowledge_passes").where((row) => row.and({ collection_id, status: "running" }));
      const live = await running.select("id").executeTakeFirst();
      if (live) return { id: live.id, started: false };

      if (reread) await db.deleteFrom("knowledge_readings").where("collection_id", "=", collection_id).execute();
      const changed = await changedSources(db, home, sourceKindsAmong(kinds), await policyOf(db, collection_id))
        .limit(MAX_SOURCES + 1)
        .execute();
      const spec = { actsFor: actor.name, subject: collection_id };
      const { id } = await startProcedure(change, compilation(kinds), { collectionId: collection_id }, spec);
      const seq = await tell(change, home, "pass_started", { subject: id, collection_id });
      const has_more = changed.length > MAX_SOURCES ? 1 : 0;
      await db
        .insertInto("knowledge_passes")
        .values({ id, seq, collection_id, has_more, started_by: actor.name, status: "running", created_at: now })
        .execute();
      const entries = changed.slice(0, MAX_SOURCES).map((source, at) => ({
        ...{ pass_id: id, number: at + 1, source_id: source.id },
        ...({ state: "waiting", outcomes: "[]" } as const),
      }));
      if (entries.length > 0) await db.insertInto("knowledge_pass_sources").values(entries).execute();
      return { id, started: true };
    },
  });

export const passEndings = [
  on(runEnded, async (change, run) => {
    if (run.trigger !== TRIGGER) return;
    const { db, now } = change;
    const status = run.status as "done" | "failed" | "stopped";
    // A provider's error may quote what it was sent.
    const error =
      run.reason === "model" ? "The model gave no answer that could be used. The pass's run says why." : run.error;
    const pass = await db
      .updateTable("knowledge_passes")
      .set({ status, error, ended_at: now })
      .where("id", "=", run.id)
      .returning("collection_id")
      .executeTakeFirst();
    if (!pass) return;
    const entries = await checklistOf(db, run.id);
    const home = (await findItem(db, collection, pass.collection_id)) as Item;
    await tell(change, home, "compiled", {
      subject: run.id,
      ...pass,
      status,
      ...countsOf(entries),
      summary: summaryOf(entries),
    });
  }),

  prunes("knowledge_passes", ["id"], (row, { cutoff }) => row("ended_at", "<", cutoff)),
];
