import type { Operations } from "./operations.ts";

export type { Operations };

/** What every call takes besides its own arguments. */
export interface Common {
  /** On a write: the same key and input give the first result, so a retry is safe. */
  idempotency_key?: string;
  /** Another agent that the key allows. */
  as_agent?: string;
}

export interface Client {
  /** Calls a tool by its name. Rejects with an `AgentBusError`, or with the reason of `signal`. */
  call<Name extends keyof Operations>(
    name: Name,
    input: Operations[Name]["input"] & Common,
    options?: { signal?: AbortSignal },
  ): Promise<Operations[Name]["output"]>;
}

export class AgentBusError extends Error {
  /** Such as `not_found` or `conflict`. After `unavailable`, a write may or may not have been stored. */
  readonly code: string;

  constructor(code: string, detail: string, options?: ErrorOptions) {
    super(detail, options);
    this.name = "AgentBusError";
    this.code = code;
  }
}

interface Failure {
  error?: string;
  detail?: string;
}
type Answer = Failure & { result?: { isError?: boolean; structuredContent: Failure } };

/**
 * @example
 * const bus = createClient({ url: "http://127.0.0.1:43123", key: "ab_..." });
 * const { message_id } = await bus.call("send_message", { to: "codex", text: "Is the build green?" });
 */
export function createClient({ url, key }: { url: string; key: string }): Client {
  // MCP takes a tool by its name, so the client needs no table of routes and works with a newer server too.
  const endpoint = new URL("/mcp", url);
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };

  return {
    async call(name, input, { signal } = {}) {
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } });
      const answer = await fetch(endpoint, { method: "POST", headers, body, signal })
        .then((response) => response.json() as Promise<Answer>)
        .catch((cause) => {
          signal?.throwIfAborted();
          throw new AgentBusError("unavailable", `No agent-bus answers at ${endpoint.origin}.`, { cause });
        });
      if (answer.result && !answer.result.isError) return answer.result.structuredContent as never;
      const { error, detail } = answer.result?.structuredContent ?? answer;
      throw new AgentBusError(typeof error === "string" ? error : "invalid", detail ?? JSON.stringify(error));
    },
  };
}
