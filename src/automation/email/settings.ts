import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { Address } from "#bus/letters";
import { checkDestination } from "#bus/wakers";
import { invalid, isLoopback } from "#kernel";
import { ADMINS, type Change, isAllowedHost, operation, type View } from "#runtime";
import { type Account, account, PROVIDERS, requireAccount, SECURITIES, type SmtpServer } from "./account.ts";
import { playTurn, takeTurn } from "./delivery.ts";
import { addToOutbox } from "./outbox.ts";
import { presentEmail, SentEmail } from "./sending.ts";

const USUAL_PORTS = { starttls: 587, tls: 465, none: 25 };

export const forAdmins = { who: "admin", toolset: "automation" } as const;

const Shown = z.object({
  provider: z.enum(PROVIDERS),
  from: z.string(),
  from_name: z.string(),
  reply_to: z.string().optional(),
  allowed: z.array(z.string()),
  hourly_cap: z.int(),
  has_secret: z.boolean(),
  host: z.string().optional(),
  port: z.int().optional(),
  security: z.enum(SECURITIES).optional(),
  username: z.string().optional(),
  receiving: z.object({ owner: z.string(), visibility: z.enum(["private", "workspace"]) }).optional(),
});
export const EmailSettings = z.object({ settings: Shown.nullable(), inbound_url: z.string().nullable() });

const present = ({ settings }: View, stored: Account | null | undefined): z.input<typeof EmailSettings> => ({
  settings: stored
    ? {
        ...stored,
        ...stored.smtp,
        from_name: stored.fromName,
        reply_to: stored.replyTo,
        hourly_cap: stored.hourlyCap,
        has_secret: stored.sealedSecret !== undefined,
      }
    : null,
  inbound_url: stored && !stored.smtp ? `${settings.PUBLIC_URL}/email/inbound/${stored.provider}` : null,
});

export async function saveAccount(change: Change, next: Account | null) {
  await account.set(change.db, next);
  change.emit("email_settings.changed", { subject: "email", audience: [ADMINS] });
  return present(change, next);
}

const AllowedEntry = z
  .string()
  .trim()
  .max(254)
  .toLowerCase()
  .refine((entry) => Address.safeParse(entry.replace(/^@/, "any@")).success, "must be an address, or @ and a domain");

const Input = z.object({
  provider: z.enum(PROVIDERS),
  secret: z.string().max(1000).optional().describe("The API key or SMTP password. Default: the one that it had"),
  from: Address.describe("An address that the provider lets you send from"),
  from_name: z
    .string()
    .trim()
    .max(100)
    .refine((name) => !/["<>\\\p{Cc}\u2028\u2029]/u.test(name), 'must be one line without ", <, > or \\')
    .default(""),
  reply_to: Address.optional().describe("Where replies go, such as the provider's inbound address"),
  allowed: z.array(AllowedEntry).max(200).default([]).describe("Addresses and @domains. Empty: anyone"),
  hourly_cap: z.int().min(1).max(10_000).default(20),
  host: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[a-z0-9.-]{1,253}$/, "must be a host name or an IPv4 address")
    .optional()
    .describe("For smtp"),
  port: z.int().min(1).max(65_535).optional().describe("Default: 587, 465 or 25, by security"),
  security: z.enum(SECURITIES).default("starttls"),
  username: z.string().trim().max(254).optional(),
});

function smtpServerIn({ settings }: View, { host, port, security, username }: z.output<typeof Input>): SmtpServer {
  if (!host) throw invalid("host is required for smtp.");
  checkDestination(settings, "host", `https://${host}`, "admin");
  if (security === "none" && !isLoopback(host) && !isAllowedHost(settings, new URL(`https://${host}`))) {
    throw invalid("security none is only for loopback, or a host that OUTBOUND_ALLOW_HOSTS lists.");
  }
  return { host, port: port ?? USUAL_PORTS[security], security, ...(username && { username }) };
}

/** A secret is kept only for the place that it was given for, or changing the host would be a way to read it. */
function secretFor({ sealer }: View, given: string | undefined, smtp: SmtpServer | undefined, before?: Account) {
  if (smtp && !smtp.username) return undefined;
  if (given === undefined) {
    if (before?.sealedSecret && isDeepStrictEqual(before.smtp, smtp)) return before.sealedSecret;
    throw invalid(`secret is required: give ${smtp ? "this server's password" : "this provider's API key"}.`);
  }
  if (!smtp && !/^[!-~]+$/.test(given.trim())) throw invalid("secret must be a key, without spaces.");
  return sealer.seal(smtp ? given : given.trim());
}

export const getEmailSettings = operation({
  ...forAdmins,
  name: "get_email_settings",
  summary: "Say how email is sent and received. Keys and passwords are never shown.",
  http: "GET /email-settings",
  effect: "read",
  input: z.object({}),
  output: EmailSettings,
  run: async (view) => present(view, await account.get(view.db)),
});

export const setEmailSettings = operation({
  ...forAdmins,
  name: "set_email_settings",
  summary: "Choose the provider, the sender and the limits. Another provider also ends receiving.",
  http: "PUT /email-settings",
  effect: "write",
  sensitive: true,
  input: Input,
  output: EmailSettings,
  async run(change, input) {
    const { provider, from, from_name: fromName, reply_to: replyTo, hourly_cap: hourlyCap } = input;
    const stored = await account.get(change.db);
    const before = stored?.provider === provider ? stored : undefined;
    const smtp = provider === "smtp" ? smtpServerIn(change, input) : undefined;
    const sealedSecret = secretFor(change, input.secret, smtp, before);
    const rules = { from, fromName, replyTo, hourlyCap, allowed: [...new Set(input.allowed)] };
    return saveAccount(change, { provider, smtp, sealedSecret, ...rules, receiving: before?.receiving });
  },
});

export const clearEmailSettings = operation({
  ...forAdmins,
  name: "clear_email_settings",
  summary: "Turn email off, and forget its secrets. What still waits is not sent.",
  http: "DELETE /email-settings",
  effect: "write",
  input: z.object({}),
  output: EmailSettings,
  run: (change) => saveAccount(change, null),
});

export const testEmail = operation({
  ...forAdmins,
  name: "test_email",
  summary: "Try once to send a short email, outside the allow-list and the cap, and say how it went.",
  http: "POST /email-settings/test",
  effect: "external",
  input: z.object({ to: Address }),
  output: SentEmail,
  async run(session, { to }) {
    const { services, actor, settings } = session;
    const text = `${actor.name} tried the email settings of ${settings.PUBLIC_URL}, and they work.`;
    const turn = await services.write(actor, async (change) => {
      await requireAccount(change.db);
      return takeTurn(change, await addToOutbox(change, "test", { to: [to], subject: "A test from agent-bus", text }));
    });
    return presentEmail(session, await playTurn(services, actor, turn));
  },
});
