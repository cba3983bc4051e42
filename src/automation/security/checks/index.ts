import { loneAdministrator, sharedKeys, unusedGrants, unusedKeys } from "./access.ts";
import { missingGuardrail, openWebhooks, slackBindings, toolsForOutsiders } from "./automations.ts";
import { plainHttp, plainHttpCalls, privateHosts } from "./network.ts";
import type { Check } from "./risk.ts";
import { publicForms, sharedArtifacts } from "./sharing.ts";
import { emailToAnyone, mcpServers, mergeToken, outsideTools, readableSecrets } from "./tools.ts";

/** Each is one step of a scan. */
export const AREAS: Record<string, Check[]> = {
  "Keys and people": [unusedKeys, sharedKeys, unusedGrants, loneAdministrator],
  Network: [plainHttp, plainHttpCalls, privateHosts],
  "Tools and secrets": [outsideTools, mcpServers, emailToAnyone, readableSecrets, mergeToken],
  Automations: [openWebhooks, toolsForOutsiders, slackBindings, missingGuardrail],
  Sharing: [sharedArtifacts, publicForms],
};
