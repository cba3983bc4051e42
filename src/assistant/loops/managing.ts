import { z } from "zod";
import { ASSISTANT, requireHostedAgent } from "#assistant/agents";
import { stopRunsOf } from "#assistant/runs";
import { actsForAdmin } from "#bus/members";
import { conflict, forbidden, Id, invalid, Limit, newId, PageBudget, preview } from "#kernel";
import { type Change, operation, type Session, toolsetTopic } from "#runtime";
import { mayManage, presentLoop } from "./presenting.ts";
import { Loop, LoopSettings } from "./schema.ts";
import { findLoop, loopFrom, requireLoop, type StoredLoop } from "./store.ts";

const RUNS_SHOWN = 20;

export const common = { who: "member", toolset: "assistant" } as const;
export const LoopRef = Id.describe("The loop's id or name");

const announce = ({ emit }: Change, verb: string, id: string) =>
  emit(`loop.${verb}`, { subject: id, audience: [toolsetTopic("assistant")] });

async function checkScoreTool({ dispatcher, actor }: Session, { score_tool: name }: LoopSettings) {
  if (!name) return;
  const tool = await dispatcher.find(name);
  if (!tool) throw await dispatcher.unknownTool(name, actor);
  if (!tool.origin)
    throw invalid(`${name} is built in, and gives no score. Name an HTTP tool, a function or an MCP server's tool.`);
}

async function requireManaged({ db, actor }: Change, id: string) {
  const loop = await requireLoop(db, id);
  if (mayManage(actor, loop)) return loop;
  throw forbidden(`Only its owner (${loop.owner}) or an administrator can change this loop.`);
}

async function save(change: Change, settings: LoopSettings, before?: StoredLoop) {
  const { db, actor, now } = change;
  const { id, owner } = before ?? { id: newId("lop"), owner: actor.name };
  const namesake = await findLoop(db, settings.name);
  if (namesake && namesake.id !== id) throw conflict("Another loop has that name. Choose another.");
  // The assistant exists only once a model is set, and a loop may be written before then.
  if (settings.agent !== ASSISTANT) await requireHostedAgent(db, settings.agent);
  const namesModel = settings.judge_model && settings.judge_model !== before?.settings.judge_model;
  if (namesModel && !(await actsForAdmin(change)))
    throw forbidden("Only an administrator can choose the judge's model. Leave judge_model out.");

  const row = { id, owner, name_key: settings.name.toLowerCase(), updated_at: now, settings: JSON.stringify(settings) };
  await db
    .insertInto("loops")
    .values(row)
    .onConflict((taken) => taken.column("id").doUpdateSet(row))
    .execute();
  announce(change, before ? "updated" : "created", id);
  return presentLoop(change, loopFrom(row), RUNS_SHOWN);
}

export const createLoop = operation({
  ...common,
  name: "create_loop",
  summary:
    "Define a loop: a hosted agent tries a goal round after round, each candidate is scored, and the best is kept. Start it with run_loop.",
  http: "POST /loops",
  effect: "write",
  creates: true,
  argumentAliases: { prompt: "goal" },
  input: LoopSettings,
  output: Loop,
  prepare: checkScoreTool,
  run: (change, settings) => save(change, settings),
});

export const updateLoop = operation({
  ...common,
  name: "update_loop",
  summary: "Replace a loop's settings. What you leave out returns to its default. A run under way keeps the old ones.",
  http: "PUT /loops/:id",
  effect: "write",
  unlisted: true,
  input: z.object({ id: LoopRef, ...LoopSettings.shape }),
  output: Loop,
  prepare: checkScoreTool,
  run: async (change, { id, ...settings }) => save(change, settings, await requireManaged(change, id)),
});

export const deleteLoop = operation({
  ...common,
  name: "delete_loop",
  summary: "Delete a loop, and stop its runs. Those that have ended stay.",
  http: "DELETE /loops/:id",
  effect: "write",
  unlisted: true,
  input: z.object({ id: LoopRef }),
  output: z.object({ id: z.string(), deleted: z.literal(true) }),
  async run(change, input) {
    const { id } = await requireManaged(change, input.id);
    await stopRunsOf(change, id, "Its loop was deleted.");
    await change.db.deleteFrom("loops").where("id", "=", id).execute();
    announce(change, "deleted", id);
    return { id, deleted: true as const };
  },
});

export const getLoop = operation({
  ...common,
  name: "get_loop",
  summary: `Read a loop's settings, with its last ${RUNS_SHOWN} runs.`,
  http: "GET /loops/:id",
  effect: "read",
  unlisted: true,
  input: z.object({ id: LoopRef }),
  output: Loop,
  run: async (view, { id }) => presentLoop(view, await requireLoop(view.db, id), RUNS_SHOWN),
});

export const listLoops = operation({
  ...common,
  name: "list_loops",
  summary: "List the loops by name, each with the start of its goal and its latest run.",
  http: "GET /loops",
  effect: "read",
  input: z.object({ offset: z.int().min(0).default(0).describe("How many to skip"), limit: Limit }),
  output: z.object({ loops: z.array(Loop), more: z.boolean() }),
  async run(view, { offset, limit }) {
    const page = view.db.selectFrom("loops").selectAll().orderBy("name_key").offset(offset);
    const loops = [];
    for (const row of await page.limit(limit + 1).execute()) {
      const loop = await presentLoop(view, loopFrom(row), 1);
      loops.push(Loop.parse({ ...loop, goal: preview(loop.goal), rubric: loop.rubric && preview(loop.rubric) }));
    }
    const { rows, more } = new PageBudget(view.actor, limit).take(loops);
    return { loops: rows, more };
  },
});
