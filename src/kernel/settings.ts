import { isIP } from "node:net";
import { z } from "zod";
import { invalid } from "./errors.ts";
import { NewName } from "./shapes.ts";

const number = (min: number, max: number, kind = "whole number") => {
  const rule = `must be a ${kind} from ${min} to ${max}`;
  const inRange = z.coerce.number(rule).min(min, rule).max(max, rule);
  return kind === "whole number" ? inRange.int(rule) : inRange;
};
const secret = (length: number) => z.string().min(length, `must be at least ${length} characters`).optional();
const flag = z.stringbool("must be true or false");
const list = <Item extends z.ZodType<unknown, string>>(item: Item) =>
  z
    .string()
    .transform((text) =>
      text
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean),
    )
    .pipe(z.array(item));

const HOST_RULE = "must be a host name or IP address, without a scheme, port or wildcard";
const Host = z.string().refine((host) => isIP(host) !== 0 || z.hostname().safeParse(host).success, HOST_RULE);
const Network = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], "must list IP addresses or networks");
const WebUrl = z.url({ protocol: /^https?$/, error: "must be an http or https URL", abort: true });
const Origin = WebUrl.refine((url) => new URL(url).href === `${new URL(url).origin}/`, {
  error: "must be an origin without a path, such as https://bus.example.com",
}).transform((url) => new URL(url).origin);

export const SettingsSchema = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgres://; leave it unset to use SQLite")
    .optional()
    .describe("PostgreSQL 15 or later. Unset: SQLite in the data folder."),
  AGENT_BUS_SEALING_KEY: secret(32)
    .transform((key) => key?.trim())
    .optional()
    .describe("Seals stored secrets. Unset: a generated file in the data folder."),
  PORT: number(0, 65_535).default(43_123).describe("Where to listen. 0 takes any free port."),
  HOST: Host.default("127.0.0.1").describe("The address to listen on."),
  PUBLIC_URL: Origin.optional().describe("The address that others use. Unset: the local one."),
  TRUSTED_PROXIES: list(Network).prefault("127.0.0.0/8,::1").describe("Whose X-Forwarded-For is believed."),
  OWNER_NAME: NewName.prefault("owner").describe("The first person, who is an administrator."),
  OWNER_PASSWORD: secret(8).describe("Unset: `serve` prints a one-time link for choosing one."),
  ADMIN_SECRET: secret(16).describe("Opens /api/admin and the metrics. Unset: closed."),
  CRON_SECRET: secret(16).describe("Opens the cron route. Unset: closed."),
  OAUTH_ENABLED: flag.default(true).describe("Whether cloud agents can pair. Keys work either way."),
  OAUTH_DYNAMIC_CLIENTS: flag.default(true).describe("Whether OAuth clients may register themselves."),
  OAUTH_REDIRECT_HOSTS: list(Host).prefault("claude.ai,chatgpt.com").describe("Where such clients may redirect."),
  MAX_HOPS: number(1, 100).default(10).describe("Messages that agents may add to one thread."),
  ROOM_AGENT_CAP: number(1, 1_000_000).default(10).describe("Posts in a row by agents before a room pauses."),
  MAX_BODY_BYTES: number(1, 262_144).default(16_384).describe("The longest message, in UTF-8 bytes."),
  PAIR_CAP: number(0, 1_000_000).default(200).describe("Wake-ups an hour from one agent to another. 0 is off."),
  RATE_LIMIT_MAX: number(0, 1_000_000_000).default(120).describe("Calls per agent in each window. 0 is off."),
  RATE_LIMIT_WINDOW_SECONDS: number(1, 86_400).default(60).describe("The length of that window."),
  WAIT_MAX_SECONDS: number(1, 50).default(25).describe("The longest that a wait is held open."),
  MAX_OPEN_WAITS: number(1, 1_000_000).default(7500).describe("Waits and event streams that one server holds open."),
  RETENTION_DAYS: number(1, 36_500).default(30).describe("How long events, failed jobs and deliveries are kept."),
  REPLY_TIMEOUT_HOURS: number(0.00001, 87_600, "number").default(6).describe("When an unanswered request expires."),
  STALL_MINUTES: number(0, 525_600, "number").default(60).describe("When work that has not moved needs you. 0 is off."),
  OWNER_NOTIFY_URL: WebUrl.optional().describe("Gets a signed POST when something needs the owner."),
  OWNER_NOTIFY_SECRET: z.string().optional().describe("Signs that POST."),
  OUTBOUND_ALLOW_HOSTS: list(Host).prefault("").describe("Hosts on private addresses that the server may call."),
  FUNCTION_SECONDS: number(0.1, 30, "number").default(5).describe("How long one call of a function may compute."),
  FUNCTION_MEMORY_MB: number(16, 1024).default(64).describe("The memory that one call of a function may use."),
  MAX_UPLOAD_MB: number(0.001, 5000, "number").default(100).describe("The largest file that can be uploaded."),
  S3_BUCKET_URL: WebUrl.optional().describe("An S3-compatible bucket for files. Unset: `files/` in the data folder."),
  S3_REGION: z.string().trim().default("us-east-1").describe("That bucket's region."),
  S3_ACCESS_KEY_ID: z.string().trim().optional().describe("A key that may read, write and delete in it."),
  S3_SECRET_ACCESS_KEY: z.string().trim().optional().describe("That key's secret."),
  LLM_BASE_URL: WebUrl.optional().describe("An OpenAI-compatible endpoint, such as http://127.0.0.1:11434/v1."),
  LLM_API_KEY: z.string().trim().optional().describe("That endpoint's key, if it needs one."),
  LLM_MODEL: z.string().trim().optional().describe("The model for every chat role that has none of its own."),
  LLM_CONTEXT_TOKENS: number(2000, 100_000_000)
    .default(128_000)
    .describe("The chat model's window. A run fits its context to it."),
  LLM_EMBEDDING_MODEL: z.string().trim().optional().describe("Adds search by meaning. Unset: full text alone."),
  OPENROUTER_API_KEY: z.string().trim().optional().describe("Without LLM_BASE_URL, selects OpenRouter."),
  LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent")
    .default("info")
    .describe("`info` logs one line per call."),
});

export type Settings = Omit<z.output<typeof SettingsSchema>, "PUBLIC_URL"> & {
  AGENT_BUS_DATA_DIR: string;
  PUBLIC_URL: string;
};

export type SettingValues = Readonly<Record<string, string | undefined>>;

/** An empty value counts as unset. An error names the setting and never repeats its value, which may be a secret. */
export function parseSettings(dataDir: string, values: SettingValues): Settings {
  const parsed = SettingsSchema.safeParse(
    Object.fromEntries(Object.entries(values).filter(([, value]) => value?.trim())),
  );
  if (!parsed.success) {
    const problems = new Set(parsed.error.issues.map((issue) => `${String(issue.path[0])} ${issue.message}`));
    throw invalid(`${[...problems].join("; ")}.`);
  }
  const { S3_BUCKET_URL, S3_ACCESS_KEY_ID, S3_SECRET_ACCESS_KEY } = parsed.data;
  if (S3_BUCKET_URL && !(S3_ACCESS_KEY_ID && S3_SECRET_ACCESS_KEY)) {
    throw invalid("S3_BUCKET_URL needs S3_ACCESS_KEY_ID and S3_SECRET_ACCESS_KEY.");
  }
  const { HOST, PORT, PUBLIC_URL = localUrl({ HOST, PORT }) } = parsed.data;
  return { ...parsed.data, AGENT_BUS_DATA_DIR: dataDir, PUBLIC_URL };
}

/** How a program on this machine reaches the server. */
export function localUrl({ HOST, PORT }: { HOST: string; PORT: number }): string {
  const host = HOST === "0.0.0.0" || HOST === "::" ? "127.0.0.1" : HOST;
  return new URL(`http://${isIP(host) === 6 ? `[${host}]` : host}:${PORT}`).origin;
}
