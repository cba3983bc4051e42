import { z } from "zod";
import { invalid, newSecret } from "#kernel";
import { operation } from "#runtime";
import { requireAccount } from "../account.ts";
import { EmailSettings, forAdmins, saveAccount } from "../settings.ts";

export const startReceiving = operation({
  ...forAdmins,
  name: "start_receiving_email",
  summary: "Take mail from the provider's inbound webhook, as items of yours. An earlier secret stops working.",
  http: "PUT /email-settings/receiving",
  effect: "write",
  sensitive: true,
  input: z.object({
    visibility: z.enum(["private", "workspace"]).default("workspace").describe("Of each message"),
    signing_secret: z
      .string()
      .trim()
      .regex(
        /^whsec_(?=.{16,200}$)([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/,
        "must be as Resend shows it",
      )
      .optional()
      .describe("For Resend: that of its webhook, which starts with whsec_"),
  }),
  output: EmailSettings.extend({
    secret_url: z.string().optional().describe("For Postmark: the webhook's URL with its password, shown only now"),
  }),
  async run(change, { visibility, signing_secret }) {
    const stored = await requireAccount(change.db);
    if (stored.provider === "smtp") throw invalid("SMTP only sends. To receive, use Postmark or Resend.");
    const secret = stored.provider === "postmark" ? newSecret("abe") : signing_secret;
    if (!secret) throw invalid("signing_secret is required: Resend shows it on the webhook's page.");

    const receiving = { owner: change.actor.name, visibility, sealedSecret: change.sealer.seal(secret) };
    const saved = await saveAccount(change, { ...stored, receiving });
    if (stored.provider === "resend") return saved;
    return { ...saved, secret_url: saved.inbound_url?.replace("://", `://postmark:${secret}@`) };
  },
});

export const stopReceiving = operation({
  ...forAdmins,
  name: "stop_receiving_email",
  summary: "Refuse the provider's inbound webhook from now on. What has arrived stays.",
  http: "DELETE /email-settings/receiving",
  effect: "write",
  input: z.object({}),
  output: EmailSettings,
  run: async (change) => saveAccount(change, { ...(await requireAccount(change.db)), receiving: undefined }),
});
