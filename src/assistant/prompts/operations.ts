import { z } from "zod";
import { invalid, Name, NewName, Text, unknownName } from "#kernel";
import { type Change, operation, toolsetTopic } from "#runtime";
import { BUILT_IN_PROMPTS } from "./built-in.ts";
import { allPrompts } from "./store.ts";

const MAX_PROMPT_CHARS = 20_000;

const Prompt = z.object({
  name: z.string(),
  title: z.string(),
  text: z.string(),
  enabled: z.boolean(),
  built_in: z.boolean(),
  edited: z.boolean().describe("Its text is an administrator's"),
});

const announce = ({ emit }: Change, verb: string, name: string) =>
  emit(`prompt.${verb}`, { subject: name, audience: [toolsetTopic("assistant")] });

export const listPrompts = operation({
  name: "list_prompts",
  summary: "List the always-on prompts, which every hosted agent is given in every run.",
  http: "GET /prompts",
  who: "member",
  effect: "read",
  toolset: "assistant",
  input: z.object({}),
  output: z.object({ prompts: z.array(Prompt) }),
  run: async ({ db }) => ({ prompts: await allPrompts(db) }),
});

export const savePrompt = operation({
  name: "save_prompt",
  summary: "Add an always-on prompt, change one, or switch one on or off. What you leave out stays as it is.",
  http: "PUT /prompts/:name",
  who: "admin",
  onRequest: true,
  effect: "write",
  toolset: "assistant",
  input: z.object({
    name: NewName,
    title: z.string().trim().min(1).max(200).optional(),
    text: Text.max(MAX_PROMPT_CHARS).optional().describe(`Up to ${MAX_PROMPT_CHARS} characters`),
    enabled: z.boolean().optional(),
  }),
  output: Prompt,
  async run(change, { name, ...given }) {
    const { db, actor, now } = change;
    const before = (await allPrompts(db)).find((prompt) => prompt.name === name);
    const { title, text, enabled } = { title: name, enabled: true, ...before, ...given };
    if (text === undefined) throw invalid("A new prompt needs its text.");
    const builtIn = BUILT_IN_PROMPTS.find((prompt) => prompt.name === name);
    const edited = text !== builtIn?.text;
    const row = {
      name,
      title,
      text: edited ? text : null,
      is_enabled: enabled ? 1 : 0,
      updated_by: actor.name,
      updated_at: now,
    } as const;
    await db
      .insertInto("prompts")
      .values(row)
      .onConflict((conflict) => conflict.column("name").doUpdateSet(row))
      .execute();
    announce(change, "saved", name);
    return { name, title, text, enabled, edited, built_in: builtIn !== undefined };
  },
});

export const deletePrompt = operation({
  name: "delete_prompt",
  summary: "Delete an always-on prompt. A built-in one returns to how it came.",
  http: "DELETE /prompts/:name",
  who: "admin",
  onRequest: true,
  effect: "write",
  toolset: "assistant",
  input: z.object({ name: Name }),
  output: z.object({ name: z.string() }),
  async run(change, { name }) {
    const names = (await allPrompts(change.db)).map((prompt) => prompt.name);
    if (!names.includes(name)) throw unknownName("prompt", name, names);
    await change.db.deleteFrom("prompts").where("name", "=", name).execute();
    announce(change, "deleted", name);
    return { name };
  },
});
