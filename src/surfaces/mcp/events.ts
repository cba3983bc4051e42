import { ProtocolError, ProtocolErrorCode, type Server } from "@modelcontextprotocol/server";
import { z } from "zod";
import { ChallengeFailed, REQUEST_CREATED, RequestCreated } from "#bus/wakers";
import { asBusError, type Credential, type ErrorCode, preview } from "#kernel";
import { type Dispatcher, publishedSchema } from "#runtime";

/** The same methods and shapes. They differ in how they are advertised, in one header and in two errors. */
export type EventDialect = "chatgpt" | "sep-3415";

export const EVENT_CAPABILITIES = {
  events: {},
  extensions: { "io.modelcontextprotocol/events": {}, "io.dotsbridge/webhook-events": {} },
};

const NOT_FOUND = -32023;
const UNSUPPORTED = -32026;
const CALLBACK_FAILED = { chatgpt: -32015, "sep-3415": -32027 };
const CODES: Partial<Record<ErrorCode, number>> = {
  invalid: ProtocolErrorCode.InvalidParams,
  too_long: ProtocolErrorCode.InvalidParams,
  forbidden: -32024,
  paused: -32024,
  conflict: -32025,
  rate_limited: -32025,
};
/** Which limit a refusal names. */
const LIMITS: Partial<Record<ErrorCode, string>> = { conflict: "subscriptions", rate_limited: "calls" };

const EVENT = {
  name: REQUEST_CREATED,
  description:
    "Another member sent you a request. Answer it with the reply tool, and use report_progress if that takes a while.",
  delivery: ["webhook"],
  inputSchema: { type: "object", properties: {}, additionalProperties: false },
  payloadSchema: publishedSchema(RequestCreated),
};

const Params = z.object({
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()).nullish(),
  delivery: z.looseObject({ mode: z.string().default("webhook") }),
  ttlMs: z.unknown().optional(),
});

const NamingAnEvent = z.object({
  method: z.enum(["events/subscribe", "events/unsubscribe"]),
  params: z.object({ name: z.string().regex(/^[\w./-]+$/) }),
});

/** The SDK demands an Mcp-Name header, which only SEP-3415 has a client send. Returns whether it was missing. */
export function supplyEventName(headers: Headers, message: unknown): boolean {
  const name = headers.has("mcp-name") ? undefined : NamingAnEvent.safeParse(message).data?.params.name;
  if (name !== undefined) headers.set("mcp-name", name);
  return name !== undefined;
}

function checkEvent({ name, arguments: given, delivery }: z.output<typeof Params>) {
  if (name !== EVENT.name) {
    const message = `There is no event ${preview(name, 64)}. The only one is ${EVENT.name}.`;
    throw new ProtocolError(NOT_FOUND, message, { kind: "event" });
  }
  if (Object.keys(given ?? {}).length > 0) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `${EVENT.name} takes no arguments.`);
  }
  if (delivery.mode !== "webhook") {
    const data = { feature: "deliveryMode", value: preview(delivery.mode, 64) };
    throw new ProtocolError(UNSUPPORTED, "The only delivery mode is webhook.", data);
  }
}

export function addEventHandlers(
  server: Server,
  dispatcher: Dispatcher,
  credential: Credential,
  dialect: EventDialect,
) {
  const call = (name: string, input: object, signal: AbortSignal) =>
    dispatcher.call({ name, input, credential, surface: "mcp", hangUp: () => signal }).catch((thrown) => {
      const error = asBusError(thrown);
      const limit = LIMITS[error.code];
      throw error instanceof ChallengeFailed
        ? new ProtocolError(CALLBACK_FAILED[dialect], error.message, { reason: error.reason })
        : new ProtocolError(CODES[error.code] ?? ProtocolErrorCode.InternalError, error.message, limit && { limit });
    });

  server.setRequestHandler("events/list", { params: z.looseObject({}).optional() }, () => ({ events: [EVENT] }));

  server.setRequestHandler("events/subscribe", { params: Params }, async (params, { mcpReq }) => {
    checkEvent(params);
    const { url, secret } = params.delivery;
    const { id, expires_at } = await call("subscribe_events", { url, secret, ttl_ms: params.ttlMs }, mcpReq.signal);
    // Nothing is replayed: what came before the subscription waits in the inbox.
    return { id, refreshBefore: expires_at, cursor: null, truncated: false };
  });

  server.setRequestHandler("events/unsubscribe", { params: Params }, async (params, { mcpReq }) => {
    checkEvent(params);
    const { ended } = await call("unsubscribe_events", { url: params.delivery.url }, mcpReq.signal);
    if (ended || dialect === "chatgpt") return {};
    throw new ProtocolError(NOT_FOUND, "You have no subscription for that URL.", { kind: "subscription" });
  });
}
