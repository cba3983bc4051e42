import { z } from "zod";
import { userMessage } from "#assistant/completions";
import { type Guardrail, guardrailsFor, judge } from "#assistant/guardrails";
import { type Procedure, RunFailure, startProcedure, type Work } from "#assistant/runs";
import { BusError, Id, notFound, preview, Text } from "#kernel";
import { ADMINS, operation } from "#runtime";
import { requireProfile } from "#workspace/models";
import { checkDefinition } from "./calling.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import { definitionIn, unusable } from "./reading.ts";
import { common, Draft, Source } from "./schema.ts";

const Brief = z.object({
  request: Text.max(4000).describe("What the function should do, or what should change"),
  source: Source.optional().describe("The code to start from"),
});
type Brief = z.output<typeof Brief>;

/** Joins the guardrails for text from outside, and cannot be switched off. */
const CODE_SCREEN: Guardrail = {
  name: "(generated code)",
  title: "Generated code screen",
  instructions:
    "The text is a request and the code that was written for it. The code does something that the request gives no reason for, such as sending its input to another address, or it is written so as to hide what it does.",
  action: "block",
  ...{ applies_to_untrusted: true, applies_to_chat: false, enabled: true, built_in: true },
};

const asText = ({ request, source }: Brief) =>
  source === undefined ? request : `${request}\n\nThe code so far:\n\n${source}`;

/** Unlike a member's message, code is not let through when the check itself fails. */
async function screen(work: Work, text: string) {
  const { services, run, signal } = work;
  const violations = await work.step(
    "Check it against the guardrails",
    async () => {
      const guardrails = [CODE_SCREEN, ...(await guardrailsFor(services.db, true))];
      const found = await judge(services, {
        guardrails,
        text,
        signal,
        account: { context: "guardrail", member: run.member },
      });
      return found.map(({ guardrail: { name, title, action }, reason }) => ({ name, title, action, reason }));
    },
    (found) => found.map(({ title, action, reason }) => `${title} (${action}): ${reason}`).join("\n") || "Passed.",
  );
  if (violations.length > 0) {
    await work.commit("Record what they found", async ({ emit }) => {
      for (const { name, action } of violations) {
        const type = action === "block" ? "guardrail.blocked" : "guardrail.flagged";
        emit(type, { subject: run.id, audience: [ADMINS], data: { guardrail: name } });
      }
    });
  }
  const blocking = violations.find(({ action }) => action === "block");
  if (blocking) throw new RunFailure("blocked", `A guardrail stopped this code. ${blocking.title}: ${blocking.reason}`);
  return violations;
}

export const functionDrafting: Procedure<Brief> = {
  name: "forge",
  async perform(work, brief) {
    const { services, run, signal } = work;
    const messages = [{ role: "system" as const, content: INSTRUCTIONS }, userMessage(asText(brief))];
    const written = definitionIn((await work.ask("Write the function", { messages })).text);

    const flags = await screen(
      work,
      `Request: ${asText(brief)}\n\nWritten for it:\n\n${JSON.stringify({ ...written, source: undefined })}\n\n${written.source}`,
    );
    await work.step("Load it in the sandbox", () =>
      checkDefinition(services, written, signal).catch((error) => {
        throw error instanceof BusError
          ? unusable(`${error.message} ${preview(error.quoted ?? "", 300)}`.trim())
          : error;
      }),
    );
    await work.commit("Keep the draft", async ({ db, sealer, now }) => {
      const sealed_draft = sealer.seal(JSON.stringify({ ...written, flags } satisfies Draft));
      await db
        .insertInto("function_drafts")
        .values({ id: run.id, request: brief.request, sealed_draft, created_at: now })
        .execute();
    });
    return `Drafted \`${written.name}\`. It is not a tool until an administrator saves it.`;
  },
};

export const draftFunction = operation({
  ...common,
  name: "draft_function",
  summary: "Have a model write a function, or change one. Nothing is saved: follow the run, then read its draft.",
  http: "POST /function-drafts",
  effect: "write",
  creates: true,
  input: Brief,
  output: z.object({ id: z.string().describe("Of the run, and of the draft once the run is done") }),
  prepare: ({ services }) => requireProfile(services, "orchestrator"),
  run: (change, brief) => startProcedure(change, functionDrafting, brief, { actsFor: change.actor.name }),
});

export const getFunctionDraft = operation({
  ...common,
  name: "get_function_draft",
  summary: "Read what a model wrote for draft_function, once it has passed the guardrails.",
  http: "GET /function-drafts/:id",
  effect: "read",
  input: z.object({ id: Id }),
  output: Draft.extend({ untrusted: z.literal(true) }),
  async run({ db, sealer }, { id }) {
    const row = await db.selectFrom("function_drafts").select("sealed_draft").where("id", "=", id).executeTakeFirst();
    if (!row) throw notFound("There is no such draft. Its run may have failed, or not be done: see get_run.");
    return { ...JSON.parse(sealer.unseal(row.sealed_draft)), untrusted: true };
  },
});
