import { z } from "zod";
import { HttpUrl, MINUTE, SECOND } from "#kernel";
import { jsonOf } from "#runtime";
import { envelopeOf } from "../content.ts";
import { exchange, under } from "../exchange.ts";
import { defineWaker, type Wake } from "../waker.ts";
import { address, bearerToken } from "./fields.ts";

/** A fire takes 65,536 characters. The rest is room for the last line. */
const ENVELOPE_CHARS = 65_000;

const Fired = z.object({ claude_code_session_url: HttpUrl });

function textOf(wakes: readonly Wake[]): string {
  let text = "";
  for (const [index, wake] of wakes.entries()) {
    const envelope = `${envelopeOf(wake)}\n\n`;
    if (text.length + envelope.length > ENVELOPE_CHARS) {
      return `${text}[agent-bus] ${wakes.length - index} more did not fit here. Call read_inbox for them.`;
    }
    text += envelope;
  }
  return text.trimEnd();
}

/** Starts a Claude Code cloud session. Each accepted fire starts another, and there is no idempotency key. */
export const routine = defineWaker({
  kind: "routine",
  hears: ["request", "mail", "task"],
  offer: {
    label: "Claude Code routine",
    note: "Starts a cloud session through the routine's API trigger, once for each burst of mail. A test starts one too.",
  },
  options: z.object({
    trigger_id: z
      .string()
      .trim()
      .regex(/^[\w-]{1,200}$/, "must be the id alone, such as trig_01AB, which stands in the trigger's URL")
      .meta({ title: "Trigger id" }),
    token: bearerToken("Trigger token"),
    api_base: address("API address").default("https://api.anthropic.com"),
  }),
  retryDelaysMs: [2 * SECOND, 15 * SECOND, MINUTE, 5 * MINUTE],
  isRepeatable: false,
  // A session that waited for a reply has it already, and would otherwise be joined by a second.
  skipsSeenMail: true,
  mergeWithinMs: 2 * SECOND,
  // A token does not tell its account, so every routine on this bus counts as one account's.
  quotas: ({ trigger_id }) => [
    { name: `routine ${trigger_id}`, perHour: 30 },
    { name: "routines", perHour: 100 },
  ],
  async wake(wakes, call) {
    const { api_base, trigger_id, token } = call.options;
    const response = await exchange(call, under(api_base, `/v1/claude_code/routines/${trigger_id}/fire`), {
      headers: {
        authorization: `Bearer ${token}`,
        "anthropic-beta": "experimental-cc-routine-2026-04-01",
        "anthropic-version": "2023-06-01",
      },
      body: JSON.stringify({ text: textOf(wakes) }),
      timeoutMs: 25 * SECOND,
      allowLoopback: true,
    });
    return Fired.safeParse(jsonOf(response)).data?.claude_code_session_url;
  },
});
