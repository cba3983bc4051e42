import { z } from "zod";
import { BusError, isoTime, JsonObject, preview, refusal, truncate } from "#kernel";
import { type Operation, type Problem, problemsOf, publishedSchema, type Session, withAliases } from "#runtime";
import { Title } from "#workspace/items";
import { type AutomationRow, extrasOf } from "../store.ts";
import { fillInput } from "../templates.ts";
import { defineAction, type Performance } from "./action.ts";

const MAX_RESULT_CHARS = 100_000;

async function requireTool({ dispatcher, actor }: Pick<Session, "dispatcher" | "actor">, name: string) {
  const tool = await dispatcher.find(name);
  if (!tool) throw await dispatcher.unknownTool(name, actor);
  const refused = refusal(tool, actor);
  if (refused) throw refused;
  return tool;
}

/** Through the dispatcher, so that every gate and policy holds. Like a run, it goes on by itself after an approval. */
async function call(performance: Performance, tool: Operation, input: object) {
  const { dispatcher, actor, firing, signal, isRepeat, settle } = performance;
  if (isRepeat && tool.effect === "external") {
    const detail = `The server stopped during the call to ${tool.name}, which may or may not have taken effect. It was not repeated.`;
    throw new BusError("unavailable", detail);
  }
  const {
    unanswered: _count,
    notice: _notice,
    ...result
  } = await dispatcher.call({
    name: tool.name,
    credential: { actor, delegates: [] },
    input: { ...input, as_agent: undefined, idempotency_key: firing.id },
    surface: "run",
    hangUp: () => signal,
  });
  const isKept = !tool.sensitive && JSON.stringify(result).length <= MAX_RESULT_CHARS;
  const outcome = `Called ${tool.name}.${isKept ? "" : " Its result is secret or too long, and was not kept."}`;
  await settle(async () => ({ status: "ok", outcome, result: isKept ? result : undefined }));
}

const ToolCall = z.strictObject({
  tool: z.string().trim().min(1).max(200),
  /** Without one, the payload itself. */
  input: JsonObject.optional(),
});
type ToolCall = z.output<typeof ToolCall>;

const inputFor = (tool: Operation, { input }: ToolCall, payload: Performance["payload"]) =>
  input ? fillInput(input, payload, publishedSchema(tool.input)) : payload;

export const runTool = defineAction({
  config: ToolCall,
  check: (session, { tool }) => requireTool(session, tool),
  describe: ({ tool }) => `call ${tool}`,
  async perform(performance, config) {
    const tool = await requireTool(performance, config.tool);
    await call(performance, tool, inputFor(tool, config, performance.payload));
  },
});

/** What the automation's tool would object to in this payload, for a sender who can be told at once. */
export async function problemsForTool(
  dispatcher: Session["dispatcher"],
  automation: AutomationRow,
  payload: Performance["payload"],
): Promise<Problem[]> {
  if (automation.action_type !== "run_tool") return [];
  const config: ToolCall = JSON.parse(automation.action_config);
  const tool = await dispatcher.find(config.tool);

  return tool ? problemsOf(tool.input, withAliases(tool, inputFor(tool, config, payload))) : [];
}

const MAX_SAVED_CHARS = 200_000;

export const addToCollection = defineAction({
  config: z.strictObject({ collection: Title }),
  check: (session) => requireTool(session, "add_to_collection"),
  describe: ({ collection }) => `file it in ${collection}`,
  async perform(performance, { collection }) {
    const { automation, firing, payload } = performance;
    const { item } = extrasOf(firing);
    if (item) return call(performance, await requireTool(performance, "add_to_collection"), { collection, id: item });
    // It is about no item, so the payload becomes one.
    await call(performance, await requireTool(performance, "create_artifact"), {
      collection,
      title: `${preview(automation.name, 100)}, ${isoTime(firing.created_at)}`,
      type: "text",
      content: truncate(JSON.stringify(payload, null, 2), MAX_SAVED_CHARS),
    });
  },
});
