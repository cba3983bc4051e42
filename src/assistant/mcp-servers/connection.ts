// All that uses the MCP client at run time. It is loaded when a server is first called.
import {
  Client,
  InsufficientScopeError,
  isJSONRPCRequest,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { failureOf, quotation } from "#assistant/tools";
import { conceal } from "#assistant/vault";
import { BusError, MINUTE, messageOf, preview, SECOND, VERSION } from "#kernel";
import { RefusedUrl, type Services, standardFetch, Unreachable } from "#runtime";
import { type Address, MAX_TOOLS, type RemoteTool } from "./store.ts";

const GREETING_MS = 20 * SECOND;
const CALL_MS = 2 * MINUTE;
const BROKEN_OFF = { code: -32000, message: "Its answer broke off." };

/** The server has forgotten the session, so it did nothing with the request. */
export class SessionEnded extends BusError {}

/** Thrown from the fetch, because the SDK's error for a 429 has no headers. */
class Throttled extends BusError {
  constructor(label: string, { headers }: Response) {
    const asked = Math.ceil(Number(headers.get("retry-after")));
    const retryAfterSeconds = asked > 0 ? Math.min(asked, 3600) : 60;
    super("rate_limited", `The MCP server ${label} is limiting requests. Try again in ${retryAfterSeconds} s.`, {
      retryAfterSeconds,
    });
  }
}

function causeWithin(error: unknown): unknown {
  if (error instanceof RefusedUrl || error instanceof Unreachable || error instanceof Throttled) return error;
  return error instanceof Error
    ? causeWithin(error.cause ?? (error as { data?: { cause?: unknown } }).data?.cause)
    : undefined;
}

/** The SDK leaves a request whose answer broke off waiting for its time limit. One that was answered ignores this. */
class Transport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>) {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const onRequestStreamEnd = () => this.onmessage?.({ jsonrpc: "2.0", id: message.id, error: BROKEN_OFF });
    return super.send(message, { onRequestStreamEnd, ...options });
  }
}

export class Connection {
  readonly #label: string;
  readonly #address: Address;
  readonly #client = new Client(
    { name: "agent-bus", version: VERSION },
    // A server chooses its size of page, which may be one.
    { versionNegotiation: { mode: "auto" }, listMaxPages: MAX_TOOLS + 1, logger: {} },
  );
  readonly #transport: Transport;

  private constructor(services: Services, label: string, address: Address) {
    const { url, token, tokenHeader } = address;
    const send = standardFetch(services.fetch, { timeoutMs: CALL_MS, maxBytes: 16 << 20, allowLoopback: true });
    const headers =
      token === undefined ? {} : tokenHeader ? { [tokenHeader]: token } : { authorization: `Bearer ${token}` };
    this.#label = label;
    this.#address = address;
    this.#transport = new Transport(new URL(url), {
      requestInit: { headers },
      async fetch(target, init) {
        // We hear nothing that a server says unasked, so no socket stays open between calls.
        if (init?.method === "GET" && !new Headers(init.headers).has("last-event-id"))
          return new Response(null, { status: 405 });
        const response = await send(target, init);
        if (response.status !== 429) return response;
        await response.text();
        throw new Throttled(label, response);
      },
    });
  }

  static async open(services: Services, label: string, address: Address): Promise<Connection> {
    const connection = new Connection(services, label, address);
    await connection.#client
      .connect(connection.#transport, { timeout: GREETING_MS })
      // No tool has been called yet, whatever went wrong.
      .catch((error) => Promise.reject(connection.#explain(error, new Unreachable(error))));
    return connection;
  }

  async listTools(): Promise<RemoteTool[]> {
    const { tools } = await this.#client
      .listTools(undefined, { timeout: GREETING_MS })
      .catch((error) => Promise.reject(this.#explain(error)));
    // Two buses that offered each other's borrowed tools would do so without end.
    const isBus = this.#client.getServerVersion()?.name === "agent-bus";
    return tools
      .filter(({ name }) => !(isBus && name.includes("__")))
      .map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  }

  call(tool: RemoteTool, input: Record<string, unknown>, signal: AbortSignal | undefined) {
    return this.#client
      .callTool({ name: tool.name, arguments: input }, { toolDefinition: tool, timeout: CALL_MS, signal })
      .catch((error) => Promise.reject(this.#explain(error)));
  }

  async close(): Promise<void> {
    await this.#transport.terminateSession().catch(() => {});
    await this.#client.close();
  }

  hide(text: string): string {
    const { url, token } = this.#address;
    return conceal(
      text,
      [url, token].flatMap((value) => (value ? { name: this.#label, value } : [])),
    );
  }

  #explain(error: unknown, otherwise = error): BusError {
    const server = `The MCP server ${this.#label}`;
    if (error instanceof ProtocolError && error.message !== BROKEN_OFF.message)
      return new BusError("invalid", `${server} refused the call.`, { quoted: quotation(this.hide(error.message)) });
    const cause = causeWithin(error);
    if (cause instanceof Throttled) return cause;
    const status = error instanceof SdkHttpError ? error.status : error instanceof InsufficientScopeError ? 403 : 0;
    if (status === 401 || status === 403)
      return new BusError(
        "unavailable",
        `${server} refused our token (${status}). An administrator can replace it under Tools.`,
      );
    // The specification says 404. Servers built from the SDK's examples say 400.
    if (this.#transport.sessionId && (status === 404 || status === 400))
      return new SessionEnded("unavailable", `${server} did not take the call (${status}). Try again.`);
    if (status >= 400 && status < 500) {
      const quoted = quotation(preview(this.hide(messageOf(error)), 500));
      return new BusError("invalid", `${server} refused the request (${status}), so nothing was done.`, { quoted });
    }
    return failureOf(cause ?? otherwise, server, (text) => this.hide(text));
  }
}
