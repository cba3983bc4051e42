import { quotation } from "#assistant/tools";
import { BusError, plural, type Settings } from "#kernel";
import { type Fault, MAX_VALUE_CHARS } from "./protocol.ts";

export const DEADLINE_SECONDS = 30;

export type Cause = Fault | "time" | "deadline" | "unreadable" | "abandoned";

const explain = ({ FUNCTION_SECONDS, FUNCTION_MEMORY_MB }: Settings): Record<Cause, string> => ({
  threw: "threw an error",
  no_handler: "does not define async function handler(input)",
  stuck: "waits for a promise that nothing will settle",
  crashed: "nests or recurses too deeply, and was stopped",
  unreadable: "returned something that is not JSON, or is nested more than 32 levels deep",
  abandoned: "was stopped, because its caller left",
  memory: `needed more than ${FUNCTION_MEMORY_MB} MB of memory, and was stopped`,
  time: `computed for more than ${FUNCTION_SECONDS} s, and was stopped`,
  deadline: `took more than ${DEADLINE_SECONDS} s in all, and was stopped`,
  output: `returned more than ${MAX_VALUE_CHARS} characters of JSON`,
});

const PAST_A_LIMIT = new Set<Cause>(["memory", "time", "deadline", "output"]);

/** The function's fault, never the server's. What it `said` is kept apart from our words. */
export function failure(settings: Settings, cause: Cause, requests: number, said = ""): BusError {
  const effects = requests === 0 ? "" : ` It had made ${plural(requests, "request")}, which may have taken effect.`;
  const detail = `The function ${explain(settings)[cause]}.${effects}`;
  return new BusError(PAST_A_LIMIT.has(cause) ? "too_long" : "invalid", detail, { quoted: quotation(said) });
}
