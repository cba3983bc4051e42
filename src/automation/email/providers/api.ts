import { messageOf, USER_AGENT } from "#kernel";
import {
  type GuardedRequest,
  type GuardedResponse,
  isRecord,
  jsonOf,
  RefusedUrl,
  retryAfterMs,
  type Services,
  Unreachable,
} from "#runtime";
import { ATTEMPT_MS, type Outcome } from "./provider.ts";

interface Answer extends Pick<GuardedResponse, "status"> {
  fields: Record<string, unknown>;
  retryAfterMs: number | undefined;
}

export async function callApi(services: Services, url: string, request: GuardedRequest): Promise<Answer> {
  const json = "application/json";
  // Resend refuses a request that names no client.
  const headers = { accept: json, "content-type": json, "user-agent": USER_AGENT, ...request.headers };
  const response = await services.fetch(url, { timeoutMs: ATTEMPT_MS, ...request, headers });
  const fields = jsonOf(response);
  return {
    status: response.status,
    fields: isRecord(fields) ? fields : {},
    retryAfterMs: retryAfterMs(response, services.clock()),
  };
}

export const textIn = (value: unknown) => (typeof value === "string" ? value : undefined);

export const refusalIn = ({ status, fields }: Answer) =>
  `HTTP ${status} ${textIn(fields.Message ?? fields.message) ?? ""}`.trim();

/** Only 429 and 503 say that nothing was done. Any other 5xx may have come after the mail was taken. */
export function failureIn(answer: Answer): Outcome {
  const { status, retryAfterMs } = answer;
  const kind = status === 429 || status === 503 ? "later" : status >= 400 && status < 500 ? "refused" : "unknown";
  return { kind, detail: refusalIn(answer), retryAfterMs };
}

export function outcomeOfError(error: unknown): Outcome {
  const kind = error instanceof RefusedUrl ? "refused" : error instanceof Unreachable ? "later" : "unknown";
  return { kind, detail: messageOf(error) };
}
