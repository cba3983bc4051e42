import { USER_AGENT } from "#kernel";
import {
  type GuardedRequest,
  type GuardedResponse,
  RefusedUrl,
  retryAfterMs,
  type Services,
  Unreachable,
} from "#runtime";
import { type Failure, WakeError } from "./waker.ts";

/** A service's own ways to say "not now". Any other 5xx may be a gateway's, which cannot know what the service did. */
const TRANSIENT = new Set([408, 425, 429, 500, 503, 529]);

function failureOf(status: number, { goneAt, finalAt }: Statuses): Failure {
  if (goneAt?.includes(status)) return "gone";
  if (finalAt) return finalAt.includes(status) ? "permanent" : "transient";
  if (TRANSIENT.has(status)) return "transient";
  return status >= 500 ? "unknown" : "permanent";
}

interface Statuses {
  /** Those by which the other side says that it wants no more. */
  goneAt?: readonly number[] | undefined;
  /** For a protocol that has every refusal retried but these. */
  finalAt?: readonly number[] | undefined;
}

/** A call that got no answer. The categories are those of MCP Events. */
export class NoAnswer extends WakeError {
  readonly category: "connection_refused" | "timeout" | "tls_error";

  constructor(failure: Failure, reason: string, category: NoAnswer["category"]) {
    super(failure, reason);
    this.category = category;
  }
}

/** A waker's HTTP call, by default a POST of JSON. Anything but a 2xx is a `WakeError`. */
export async function exchange(
  { services, signal }: { services: Services; signal?: AbortSignal | undefined },
  url: string,
  { goneAt, finalAt, headers, ...request }: GuardedRequest & Statuses,
): Promise<GuardedResponse> {
  const response = await services
    .fetch(url, {
      method: "POST",
      maxBytes: 16 << 10,
      truncate: true,
      signal,
      ...request,
      headers: { "content-type": "application/json", "user-agent": USER_AGENT, ...headers },
    })
    .catch((error) => {
      throw explain(error);
    });
  const { status } = response;
  if (status >= 200 && status < 300) return response;
  throw new WakeError(
    failureOf(status, { goneAt, finalAt }),
    `it answered HTTP ${status}`,
    retryAfterMs(response, services.clock()),
  );
}

/** Never the error's own message, which may name the host. */
function explain(error: unknown): NoAnswer {
  if (error instanceof RefusedUrl) {
    const reason = "its address is not public, and OUTBOUND_ALLOW_HOSTS does not list it";
    return new NoAnswer("permanent", reason, "connection_refused");
  }
  const cause = error instanceof Unreachable ? error.cause : error;
  const isTimeout = cause instanceof Error && cause.name === "TimeoutError";
  const code = cause instanceof Error && "code" in cause && typeof cause.code === "string" ? `: ${cause.code}` : "";
  const category = isTimeout ? "timeout" : /CERT|TLS|SSL|SIGNATURE/.test(code) ? "tls_error" : "connection_refused";
  if (error instanceof Unreachable) return new NoAnswer("transient", `it could not be reached${code}`, category);
  return new NoAnswer("unknown", isTimeout ? "it did not answer in time" : `its answer broke off${code}`, category);
}

/** Joins a path to a base URL that may end in a slash. */
export const under = (base: string, path: string) => base.replace(/\/+$/, "") + path;
