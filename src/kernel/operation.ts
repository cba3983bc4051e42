import type { z } from "zod";
import type { Actor, Toolset } from "./actor.ts";
import { type BusError, forbidden } from "./errors.ts";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
/** `:name` fills the argument of that name; `:name{.+}` may hold slashes. */
export type Route = `${Method} /${string}`;

/** Everything about a capability but its code. Every surface derives from this. */
export interface OperationSpec {
  name: string;
  /** Written for a model that has read nothing else. */
  summary: string;
  http: Route;
  who: "member" | "person" | "admin";
  /** A write runs in one transaction and emits an event. An external one may call out, so it runs in none. */
  effect: "read" | "write" | "external";
  /** Defaults to `bus`. */
  toolset?: Toolset;
  input: z.ZodObject;
  output: z.ZodObject;
  /** It removes or overwrites something, although its route is a POST. Any other writing method says so by itself. */
  destructive?: boolean;
  /** Its route answers 201. */
  creates?: boolean;
  /** Its route also takes a multipart form, whose field `file` is the session's `upload`. `MAX_UPLOAD_MB` caps any. */
  upload?: { maxBytes?: number };
  /** Further names that can be called but are not listed. */
  aliases?: readonly string[];
  /** Further names for arguments, each mapped to the real one. */
  argumentAliases?: Readonly<Record<string, string>>;
  /** Serves the web app and scripts, and would only lengthen a model's tool list. */
  unlisted?: boolean;
  /** Any caller may use it, but it is offered only with this toolset, which keeps the bus's own list short. */
  listedWith?: Toolset;
  /** Clients that defer tools load this one up front. */
  essential?: boolean;
  /** A program beside the agent calls it unasked, so a call is no sign of life and renews no lease. */
  unattended?: boolean;
  /** A page calls it many times a second, so a call that succeeds is logged only at `debug`. */
  frequent?: boolean;
  /** Its input or result holds a secret, so what is kept for `idempotency_key` is sealed. */
  sensitive?: boolean;
  /** For `admin`: an administrator's key, or a run for one, may ask for it, and the call then waits in Needs you. */
  onRequest?: boolean;
  /** Its tool policy until an administrator sets one. Defaults to `on`. */
  defaultPolicy?: "on" | "ask" | "off";
  /** Where a tool that is not built in comes from. */
  origin?: "http" | "mcp" | "web" | "function";
}

export function refusal(operation: OperationSpec, actor: Actor): BusError | undefined {
  const { name, who, toolset = "bus" } = operation;
  if (who === "person" && !actor.isPerson) {
    return forbidden(`Only a person signed in to the web app can use ${name}. Ask them, and wait for their decision.`);
  }
  if (who === "admin" && !actor.isAdmin && !(operation.onRequest && actor.isHuman && !actor.isPerson)) {
    return forbidden(`Only an administrator can use ${name}, from the web app or the command line.`);
  }
  if (!actor.toolsets.includes(toolset)) {
    return forbidden(`${name} needs the ${toolset} toolset, which ${actor.name} lacks. Ask an administrator for it.`);
  }
  return undefined;
}

export function isOffered(operation: OperationSpec, actor: Actor): boolean {
  const { unlisted, listedWith } = operation;
  return !unlisted && (!listedWith || actor.toolsets.includes(listedWith)) && !refusal(operation, actor);
}

export function splitRoute(route: Route) {
  const [method, path] = route.split(" ") as [Method, string];
  return { method, path };
}
