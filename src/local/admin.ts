import type { InputOf, OutputOf } from "#app";
import { asBusError, invalid } from "#kernel";
import { callBus, callRoute } from "./bus.ts";
import type { Access } from "./connections.ts";

const ROUTES = {
  list_agents: "GET /admin/agents",
  enrol_agent: "POST /admin/members/enrol",
  describe_setup: "GET /admin/members/:agent/setup",
  create_pairing_code: "POST /admin/pairing-codes",
  create_key: "POST /admin/keys",
  revoke_key: "POST /admin/keys/:name/revoke",
} as const;

/** The bus as `connect` and `disconnect` need it, whether its database is at hand or only its admin API. */
export interface Admin {
  url: string;
  isRemote: boolean;
  call<Name extends keyof typeof ROUTES>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>>;
  /** Whose key this is, if it is in force. */
  holderOf(key: string): Promise<string | undefined>;
}

export async function holderOver(access: Access): Promise<string | undefined> {
  try {
    return (await callBus(access, "GET /whoami", {})).agent;
  } catch (error) {
    if (asBusError(error).code === "unauthorized") return undefined;
    throw error;
  }
}

export const remoteAdmin = (url: string, secret: string | undefined): Admin => ({
  url,
  isRemote: true,
  async call(name, input) {
    if (!secret)
      throw invalid(`Set ADMIN_SECRET to that of the server at ${url}, or AGENT_BUS_KEY to the agent's key.`);
    return callRoute({ url, key: secret }, ROUTES[name], input as object) as Promise<never>;
  },
  holderOf: (key) => holderOver({ url, key }),
});
