import { z } from "zod";
import { boundedInputFrom } from "#assistant/http-tools";
import { defineTrigger, describeMatch, Match, type Occasion, secretsOf } from "#automation/automations";
import { JsonObject, newSecret, OUTSIDE_CAUSE, sha256 } from "#kernel";

export const WEBHOOK = "webhook";

export const WEBHOOK_FIELDS = {
  auth: z
    .enum(["none", "secret", "github"])
    .optional()
    .describe(
      "secret: sent as a bearer or X-Webhook-Secret. github: X-Hub-Signature-256. Default: secret if one is given, else none",
    ),
  secret: z
    .string()
    .trim()
    .regex(/^[ -~]{8,200}$/, "must be 8 to 200 ASCII characters")
    .optional()
    .describe("Default: one is made"),
  schema: JsonObject.optional().describe("A JSON Schema that payloads must fit"),
  match: Match.optional().describe(
    'Ignore payloads unless these fields are equal, such as {"workflow_run.conclusion": "failure"}',
  ),
  respond: z.boolean().optional().describe("Make the sender wait for the outcome, and show it to them"),
};

const Hook = z.strictObject({ ...WEBHOOK_FIELDS, /** Replaces the address. */ new_url: z.boolean().optional() });
export type Hook = z.output<typeof Hook>;

/** A sender who is shown the answer could be anyone, so the run reads nothing private. */
export const occasionOf = ({ respond }: Hook, payload: object, about: string): Occasion => ({
  about,
  payload,
  cause: OUTSIDE_CAUSE,
  run: { isShared: respond },
});

export const webhookTrigger = defineTrigger({
  type: WEBHOOK,
  config: Hook,
  async arm(change, { secret: given, new_url, auth: chosen, ...config }, before) {
    if (config.schema) boundedInputFrom(config.schema, "schema");
    const kept = before ? secretsOf(change, before) : {};
    // Leaving `auth` out of a change never opens a webhook.
    const auth = chosen ?? (before && kept.secret ? JSON.parse(before.trigger_config).auth : given ? "secret" : "none");
    const token = (!new_url && kept.token) || newSecret("hook");
    const secret = given ?? kept.secret ?? newSecret("whs");
    return {
      config: { auth, ...config },
      key: sha256(token),
      secrets: { token, ...(auth !== "none" && { secret }) },
      summary: `On a ${auth === "github" ? "signed " : ""}call to its address${describeMatch(config.match)}`,
    };
  },
  details(view, automation) {
    const { token, secret } = secretsOf(view, automation);
    return { url: `${view.settings.PUBLIC_URL}/webhooks/${token}`, secret };
  },
  sample: async (_session, { trigger_config }, payload = {}) =>
    occasionOf(JSON.parse(trigger_config), payload, "A made-up call"),
});
