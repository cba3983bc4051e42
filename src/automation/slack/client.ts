import type { WebClient } from "@slack/web-api";
import { BusError, messageOf, preview, SECOND } from "#kernel";
import type { Services } from "#runtime";

/** `rate_limited` and `unavailable` may pass. Only after `unavailable` may Slack have done what was asked. */
export class SlackFailure extends BusError {}

export interface Access {
  api_url: string;
  bot_token: string;
}

const ADVICE: Record<string, string> = {
  invalid_auth: "Connect Slack again, with the app's bot token.",
  token_revoked: "Install the app again, and connect Slack with its new bot token.",
  account_inactive: "Install the app again, and connect Slack with its new bot token.",
  missing_scope: "Give the app the scopes of the manifest, and install it again.",
  not_in_channel: "Invite the bot to the channel.",
  channel_not_found: "Invite the bot to the channel.",
};
const PASSING = new Set([
  "internal_error",
  "fatal_error",
  "service_unavailable",
  "request_timeout",
  // While a workspace moves into an Enterprise organization.
  "org_login_required",
  "team_added_to_org",
]);

const limited = (retryAfterSeconds: number) =>
  new SlackFailure("rate_limited", `Slack is limiting requests. Try again in ${retryAfterSeconds} s.`, {
    retryAfterSeconds,
  });

function refusal(said: unknown): SlackFailure {
  // The client puts a whole body that is not JSON in the place of the code.
  const code = typeof said === "string" && /^[a-z_]{1,60}$/.test(said) ? said : "an unreadable answer";
  if (code === "ratelimited" || code === "rate_limited") return limited(60);
  if (PASSING.has(code)) return new SlackFailure("unavailable", `Slack failed with ${code}. Try again later.`);
  return new SlackFailure("invalid", `Slack refused with ${code}. ${ADVICE[code] ?? ""}`.trim());
}

/** The client neither waits nor retries: a job does that, and outlives a restart. Rejects with a `SlackFailure`. */
export async function callSlack<T>(services: Services, access: Access, call: (slack: WebClient) => Promise<T>) {
  const api = await import("./web-api.ts");
  const slack = new api.WebClient(access.bot_token, {
    slackApiUrl: access.api_url,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logLevel: api.LogLevel.ERROR,
    async fetch(url, init) {
      const request = { headers: init?.headers, body: String(init?.body), timeoutMs: 15 * SECOND, maxBytes: 8 << 20 };
      const { body, ...head } = await services.fetch(url, { ...request, method: "POST", allowLoopback: true });
      return new Response(new Uint8Array(body), head);
    },
  });
  try {
    return await call(slack);
  } catch (error) {
    if (error instanceof api.WebAPIRateLimitedError) throw limited(error.retryAfter);
    if (error instanceof api.WebAPIPlatformError) throw refusal(error.data.error);
    const reason = error instanceof api.WebAPIHTTPError ? `status ${error.statusCode}` : preview(messageOf(error));
    throw new SlackFailure("unavailable", `Slack gave no answer (${reason}). Try again later.`);
  }
}

/** For a `catch`, where Slack's failure is not the end. */
export const asFailure = (error: unknown) => (error instanceof SlackFailure ? error : Promise.reject(error));
