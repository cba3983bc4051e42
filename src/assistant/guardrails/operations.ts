import { z } from "zod";
import { invalid, Name, NewName, Text, unknownName } from "#kernel";
import { type Change, operation, toolsetTopic } from "#runtime";
import { judge } from "./judging.ts";
import { ACTIONS, allGuardrails, storeGuardrail } from "./store.ts";

const MAX_GUARDRAILS = 20;
const MAX_INSTRUCTION_CHARS = 4000;

const common = { who: "admin", toolset: "assistant" } as const;

const Action = z.enum(ACTIONS);
const Instructions = Text.max(MAX_INSTRUCTION_CHARS).describe(
  `What to look for, up to ${MAX_INSTRUCTION_CHARS} characters`,
);
const Guardrail = z.object({
  name: z.string(),
  title: z.string(),
  instructions: z.string(),
  action: Action,
  applies_to_untrusted: z.boolean(),
  applies_to_chat: z.boolean(),
  enabled: z.boolean(),
  built_in: z.boolean(),
});

const announce = ({ emit }: Change, verb: string, name: string) =>
  emit(`guardrail.${verb}`, { subject: name, audience: [toolsetTopic("assistant")] });

export const listGuardrails = operation({
  ...common,
  name: "list_guardrails",
  summary: "List the checks that a request must pass before a hosted agent reads it.",
  http: "GET /guardrails",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({}),
  output: z.object({ guardrails: z.array(Guardrail) }),
  run: async ({ db }) => ({ guardrails: await allGuardrails(db) }),
});

export const saveGuardrail = operation({
  ...common,
  name: "save_guardrail",
  summary: "Add a guardrail, change one, or switch one on or off. What you leave out stays as it is.",
  http: "PUT /guardrails/:name",
  effect: "write",
  input: z.object({
    name: NewName,
    title: z.string().trim().min(1).max(200).optional(),
    instructions: Instructions.optional(),
    action: Action.optional().describe("block, the default, ends the run; flag only records it"),
    applies_to_untrusted: z.boolean().optional().describe("Runs that began outside the workspace. Default true"),
    applies_to_chat: z.boolean().optional().describe("Runs that a member asked for. Default false"),
    enabled: z.boolean().optional(),
  }),
  output: Guardrail,
  async run(change, given) {
    const guardrails = await allGuardrails(change.db);
    const before = guardrails.find(({ name }) => name === given.name);
    if (!before && guardrails.length >= MAX_GUARDRAILS)
      throw invalid(`There are ${MAX_GUARDRAILS} guardrails already. Delete one first.`);
    const usual = { action: "block", applies_to_untrusted: true, applies_to_chat: false, enabled: true } as const;
    const { instructions, ...rest } = { title: given.name, built_in: false, ...usual, ...before, ...given };
    if (instructions === undefined) throw invalid("A new guardrail needs its instructions.");
    await storeGuardrail(change.db, { ...rest, instructions });
    announce(change, "saved", given.name);
    return { ...rest, instructions };
  },
});

export const deleteGuardrail = operation({
  ...common,
  name: "delete_guardrail",
  summary: "Delete a guardrail. The built-in one returns to how it came.",
  http: "DELETE /guardrails/:name",
  effect: "write",
  input: z.object({ name: Name }),
  output: z.object({ name: z.string() }),
  async run(change, { name }) {
    const names = (await allGuardrails(change.db)).map((guardrail) => guardrail.name);
    if (!names.includes(name)) throw unknownName("guardrail", name, names);
    await change.db.deleteFrom("guardrails").where("name", "=", name).execute();
    announce(change, "deleted", name);
    return { name };
  },
});

export const testGuardrails = operation({
  ...common,
  name: "test_guardrails",
  summary: "Try a text against every guardrail, also those that are off. No run starts.",
  http: "POST /guardrails/test",
  effect: "external",
  input: z.object({ text: Text.max(50_000) }),
  output: z.object({
    violations: z.array(
      z.object({ name: z.string(), title: z.string(), action: Action, reason: z.string(), untrusted: z.literal(true) }),
    ),
  }),
  async run({ db, services, actor, hangUp }, { text }) {
    const account = { context: "guardrail", member: actor.name };
    const found = await judge(services, { guardrails: await allGuardrails(db), text, account, signal: hangUp() });
    return { violations: found.map(({ guardrail, reason }) => ({ ...guardrail, reason, untrusted: true as const })) };
  },
});
