import { guardrailsFor } from "#assistant/guardrails";
import type { AutomationRow } from "#automation/automations";
import { plural, preview } from "#kernel";
import type { Db } from "#storage";
import { type Check, when } from "./risk.ts";

/** All that these hear comes from outside. A listener hears some of it, such as email, and a schedule none. */
const OUTSIDERS = new Map([
  ["webhook", "Whoever calls its address"],
  ["slack", "Anyone in its Slack channel"],
]);

function read({ id, name, owner, trigger_type, trigger_config, action_type, action_config }: AutomationRow) {
  const { allow_tools, tools }: { allow_tools?: boolean; tools?: string[] } = JSON.parse(action_config);
  const asksAgent = action_type === "run_agent";
  return {
    ...{ id, owner, trigger_type, action_type, asksAgent, tools },
    trigger: JSON.parse(trigger_config) as { auth?: string; mode?: string },
    name: `“${preview(name, 80)}”`,
    page: `/automations/${id}`,
    lendsTools: asksAgent && allow_tools === true && tools?.length !== 0,
  };
}

const switchedOn = async (db: Db) =>
  (await db.selectFrom("automations").selectAll().where("state", "=", "on").execute()).map(read);

export const openWebhooks: Check = async ({ db }) =>
  (await switchedOn(db))
    .filter(({ trigger_type, trigger }) => trigger_type === "webhook" && trigger.auth === "none")
    .map(({ id, name, owner, page, action_type, lendsTools }) => ({
      key: `open_webhook:${id}`,
      severity: lendsTools || action_type === "run_tool" ? "high" : "medium",
      title: `The webhook ${name} has no secret`,
      detail: `Its address alone sets it off, with the rights of ${owner}, and addresses end up in logs.`,
      remedy: "Give it a secret, or have it check GitHub's signature.",
      page,
    }));

export const toolsForOutsiders: Check = async ({ db }) =>
  (await switchedOn(db))
    .filter(({ trigger_type, lendsTools }) => lendsTools && trigger_type !== "schedule")
    .map(({ id, name, owner, page, trigger_type, tools }) => ({
      key: `outsider_tools:${id}`,
      severity: tools === undefined && OUTSIDERS.has(trigger_type) ? "high" : "medium",
      title: `${name} gives tools to an agent that reads outside text`,
      detail: `${OUTSIDERS.get(trigger_type) ?? "Whoever causes its event from outside"} can try to steer an agent that has ${tools ? plural(tools.length, "tool") : "all its tools"}, with the rights of ${owner}.`,
      remedy: "Stop allowing tools, or list only those that it needs.",
      page,
    }));

export const slackBindings: Check = async ({ db }) =>
  (await switchedOn(db))
    .filter(({ trigger_type }) => trigger_type === "slack")
    .map(({ id, name, owner, page, trigger, action_type }) => ({
      key: `slack_binding:${id}`,
      severity: trigger.mode === "ambient" || action_type === "run_tool" ? "medium" : "low",
      title: `${name} ${trigger.mode === "ambient" ? "reads every message" : "answers mentions"} in a Slack channel`,
      detail: `Everyone there, guests included, can set it off as ${owner}, and read what it answers.`,
      remedy: "Check who is in the channel, and which collections it answers from.",
      page,
    }));

export const missingGuardrail: Check = async ({ db }) => {
  const isScreened = (await guardrailsFor(db, true)).some(({ action }) => action === "block");
  const isExposed = (await switchedOn(db)).some(
    ({ trigger_type, asksAgent }) => asksAgent && OUTSIDERS.has(trigger_type),
  );
  return when(!isScreened, {
    key: "missing_guardrail",
    severity: isExposed ? "high" : "medium",
    title: "No guardrail blocks text from outside",
    detail: "What comes by webhook, Slack, email or a public form reaches a hosted agent whatever it says.",
    remedy: "Switch the prompt injection screen on, and set it to block.",
    page: "/guardrails",
  });
};
