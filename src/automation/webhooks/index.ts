import { creation } from "#automation/automations";
import { defineFeature } from "#runtime";
import { WEBHOOK_FIELDS, webhookTrigger } from "./trigger.ts";

export { outcomeOf, shownToSender } from "./answering.ts";
export { receive } from "./receiving.ts";
export { webhookTrigger } from "./trigger.ts";

const createWebhook = creation(webhookTrigger, {
  name: "create_webhook",
  summary:
    "Make an address that outside systems can POST to, and do something with each payload: {{payload.field}} fills it in, and run_tool without input takes it whole. The result's details hold the url and secret.",
  http: "POST /webhooks",
  fields: WEBHOOK_FIELDS,
});

export const webhooks = defineFeature({ operations: [createWebhook] });
