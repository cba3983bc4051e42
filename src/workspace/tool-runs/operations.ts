import { z } from "zod";
import { invalid, JsonObject } from "#kernel";
import { IdempotencyKey, operation, publishedSchema } from "#runtime";
import { RUN_TOOL, runAlone, runChain, type Step } from "./chain.ts";

const MAX_STEPS = 10;

const ToolName = z.string().trim().min(1).max(200);

function refuseNesting(steps: Step[]) {
  if (steps.some(({ tool }) => tool === RUN_TOOL))
    throw invalid(`${RUN_TOOL} cannot run itself. List all steps in one chain.`);
}

export const runTool = operation({
  name: RUN_TOOL,
  summary: `Run one tool, or a chain of up to ${MAX_STEPS}, as yourself and with no model. In a chain, {{prev}} or {{prev.field}} stands for the result of the step before.`,
  http: "POST /run-tool",
  who: "member",
  effect: "external",
  toolset: "workspace",
  unlisted: true,
  // Any of its steps may be.
  sensitive: true,
  input: z.object({
    tool: ToolName.optional(),
    input: JsonObject.optional().describe("That tool's arguments"),
    steps: z
      .array(z.object({ tool: ToolName, input: JsonObject.default({}) }))
      .min(1)
      .max(MAX_STEPS)
      .optional()
      .describe(`In place of tool and input: 1-${MAX_STEPS}, run in turn until one fails`),
    idempotency_key: IdempotencyKey.optional(),
  }),
  output: z.object({
    tool: z.string().optional(),
    steps: z.array(z.object({ tool: z.string(), result: JsonObject })).optional(),
    result: JsonObject.describe("Of the last step"),
  }),
  async run(session, { tool, input, steps, idempotency_key }) {
    const key = idempotency_key?.toString();
    if (tool && !steps) {
      const step = { tool, input: input ?? {} };
      refuseNesting([step]);
      return { tool, result: await runAlone(session, step, key) };
    }
    if (!steps || tool || input) throw invalid("Give either tool with its input, or steps.");
    refuseNesting(steps);
    const ran = await runChain(session, steps, key);
    return { steps: ran, result: ran.at(-1)?.result ?? {} };
  },
});

const Tool = z.object({
  name: z.string(),
  kind: z.string(),
  description: z.string(),
  effect: z.enum(["read", "write", "external"]),
  toolset: z.string(),
  input_schema: JsonObject,
});

export const listRunnableTools = operation({
  name: "list_runnable_tools",
  summary: "List the tools that you may run, each with the schema of its input.",
  http: "GET /run-tool/list",
  who: "member",
  effect: "read",
  toolset: "workspace",
  unlisted: true,
  input: z.object({}),
  output: z.object({ tools: z.array(Tool) }),
  run: async ({ dispatcher, actor }) => ({
    tools: (await dispatcher.listedFor(actor)).map(({ name, summary, effect, toolset = "bus", input, origin }) => ({
      name,
      kind: origin ?? "builtin",
      description: summary,
      effect,
      toolset,
      input_schema: publishedSchema(input),
    })),
  }),
});
