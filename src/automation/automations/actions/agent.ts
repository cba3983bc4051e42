import { z } from "zod";
import { ASSISTANT, requireHostedAgent } from "#assistant/agents";
import { startRun } from "#assistant/runs";
import { Name, Text } from "#kernel";
import { collectionIds, ItemRef } from "#workspace/items";
import { type AutomationRow, extrasOf } from "../store.ts";
import { fillPrompt, quoted } from "../templates.ts";
import { checkToolset, defineAction, type Performance } from "./action.ts";
import { memberIn, Recipient, requireRecipient } from "./members.ts";

const AgentCall = z.strictObject({
  agent: Name.optional(),
  prompt: Text.max(20_000).optional(),
  collections: z.array(ItemRef).max(20).optional(),
  /** Narrows the agent's tools. */
  tools: z.array(z.string().max(200)).max(200).optional(),
  /** Without it, what began outside the workspace gets no tools. */
  allow_tools: z.boolean().optional(),
  /** Who is sent the answer. */
  report_to: Recipient.optional(),
});

/** A prompt that takes nothing from the payload is followed by all of it. */
function promptFor({ automation, firing, payload }: Performance, template = "") {
  const filled = fillPrompt(template, payload);
  const whole = `The automation "${automation.name}" was set off by this:\n${quoted(JSON.stringify(payload))}`;
  return [filled, extrasOf(firing).prompt ?? (filled === template && whole)].filter(Boolean).join("\n\n");
}

export const runAgent = defineAction({
  config: AgentCall,
  async check(session, { agent = ASSISTANT, collections, report_to }) {
    checkToolset(session, "assistant");
    await requireHostedAgent(session.db, agent);
    await collectionIds(session, collections);
    if (report_to) await requireRecipient(session, report_to);
  },
  describe: ({ agent = ASSISTANT }) => `ask ${agent}`,
  wakes: ({ report_to }) => memberIn(report_to),
  async perform(performance, { agent, prompt, collections, tools, allow_tools, report_to }) {
    const { automation, firing, actor, settle } = performance;
    const { run: extra } = extrasOf(firing);
    const reachesOthers = report_to !== undefined && memberIn(report_to) !== actor.name;
    await settle(async (change) => {
      checkToolset(change, "assistant");
      const run = await startRun(change, {
        agent,
        trigger: automation.trigger_type,
        subject: automation.id,
        actsFor: automation.owner,
        prompt: promptFor(performance, prompt),
        tools: firing.untrusted && !allow_tools ? [] : (tools ?? "all"),
        collections: [...(await collectionIds(change, collections)), ...(extra?.collections ?? [])],
        isShared: reachesOthers || extra?.isShared,
        // The firing and its run are one link of a chain.
        cause: { ...actor.cause, depth: firing.depth - 1 },
      });
      // Kept as it is now, because it decided what the run may read.
      const extras = JSON.stringify({ ...extrasOf(firing), reportTo: report_to });
      return { status: "running", run_id: run.id, extras };
    });
  },
});

export const agentOf = ({ action_config }: AutomationRow): string => JSON.parse(action_config).agent ?? ASSISTANT;
