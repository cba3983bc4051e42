import type { ByRoute } from "#app";

// The page names an operation by its route. The registry gives the types, and none of its code.
export type Route = keyof ByRoute;
export type Input<R extends Route> = ByRoute[R]["input"] & { idempotency_key?: string };
export type Output<R extends Route> = ByRoute[R]["output"];

export const API = "/chat/api";
const TIMEOUT_MS = 30_000;

export class ApiError extends Error {
  /** One of the server's error codes, or `unreachable`. */
  readonly code: string;
  /** The whole error object. Some have further fields. */
  readonly answer: Record<string, unknown>;

  constructor(code: string, detail: string, answer = {}) {
    super(detail);
    this.code = code;
    this.answer = answer;
  }
}

export const hasCode = (error: unknown, ...codes: string[]) => error instanceof ApiError && codes.includes(error.code);

function unreachable(): never {
  throw new ApiError("unreachable", "The server cannot be reached. Check your connection, and try again.");
}

/** For the few routes that come before there is a cookie, and so are no operations. */
export async function request<Answer>(
  method: string,
  path: string,
  body?: object,
  signal?: AbortSignal,
  timeoutMs = TIMEOUT_MS,
): Promise<Answer> {
  const timeout = AbortSignal.timeout(timeoutMs);
  const response = await fetch(API + path, {
    method,
    headers: { "content-type": "application/json" },
    body: body && JSON.stringify(body),
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  }).catch(unreachable);
  // What is not JSON comes from a proxy whose server is away.
  const answer = await response.json().catch(unreachable);
  if (response.ok) return answer;
  if (!answer.detail) unreachable();
  throw new ApiError(answer.error, `${answer.detail} ${answer.quoted ?? ""}`.trim(), answer);
}

export function call<R extends Route>(
  route: R,
  input: Input<R>,
  signal?: AbortSignal,
  timeoutMs?: number,
): Promise<Output<R>> {
  const [method = "", pattern = ""] = route.split(" ");
  const fields = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = pattern.replace(/:(\w+)(?:\{.*?\})?/g, (_, name: string) => {
    const value = encodeURIComponent(String(fields.get(name)));
    fields.delete(name);
    return value;
  });
  if (method !== "GET") return request(method, path, Object.fromEntries(fields), signal, timeoutMs);
  const query = [...fields].map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
  return request(
    method,
    query.length > 0 ? `${path}?${new URLSearchParams(query)}` : path,
    undefined,
    signal,
    timeoutMs,
  );
}
