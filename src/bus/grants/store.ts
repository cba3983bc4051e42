import { DAY } from "#kernel";
import { prunes } from "#runtime";
import type { Db, Flag } from "#storage";

export interface ClientRow {
  id: string;
  /** Set up by an administrator, registered by itself, or described by the document at the URL that is its id. */
  kind: "static" | "registered" | "document";
  /** What a client says that it is called. */
  name: string | null;
  /** Separated by spaces. */
  redirect_uris: string;
  /** Whom a static client may act as, separated by spaces. For a registered one, whom it last connected as. */
  agents: string;
  jwks_uri: string | null;
  signing_alg: string | null;
  /** It may come without an assertion, on PKCE alone. */
  is_public: Flag;
  /** When a document is due to be fetched again. */
  fresh_until: number | null;
  updated_at: number;
}

/** One consent: a client may act as an agent. It ends by being deleted, which takes its tokens with it. */
export interface GrantRow {
  id: string;
  agent: string;
  client_id: string;
  redirect_uri: string;
  resource: string;
  code_challenge: string;
  /** Null until the client has redeemed its authorization code. */
  refreshed_at: number | null;
  expires_at: number;
  created_at: number;
}

export interface TokenRow {
  hash: string;
  grant_id: string;
  kind: "code" | "access" | "refresh";
  /** A spent code or refresh token is kept until it expires, so that its reuse is noticed. */
  used_at: number | null;
  expires_at: number;
}

declare module "#storage" {
  interface Tables {
    pairing_codes: { hash: string; agent: string; expires_at: number };
    agent_vias: { agent: string; via: string };
    oauth_clients: ClientRow;
    oauth_grants: GrantRow;
    oauth_tokens: TokenRow;
    oauth_assertions: { hash: string; expires_at: number };
  }
}

export const wordsIn = (list: string | null) => (list ? list.split(" ") : []);

export const publicClient = (id: string, kind: ClientRow["kind"], redirectUris: string[], now: number): ClientRow => ({
  id,
  kind,
  name: null,
  redirect_uris: [...new Set(redirectUris)].join(" "),
  agents: "",
  jwks_uri: null,
  signing_alg: null,
  is_public: 1,
  fresh_until: null,
  updated_at: now,
});

export const findStoredClient = (db: Db, id: string) =>
  db.selectFrom("oauth_clients").selectAll().where("id", "=", id).executeTakeFirst();

export const saveClient = (db: Db, client: ClientRow) =>
  db
    .insertInto("oauth_clients")
    .values(client)
    .onConflict((row) => row.column("id").doUpdateSet(client))
    .execute();

const UNUSED_REGISTRATION_MS = 7 * DAY;

export const GRANT_PRUNING = [
  prunes("pairing_codes", ["hash"], (row, { now }) => row("expires_at", "<=", now)),
  prunes("oauth_assertions", ["hash"], (row, { now }) => row("expires_at", "<=", now)),
  prunes("oauth_tokens", ["hash"], (row, { now }) => row("expires_at", "<=", now)),
  prunes("oauth_grants", ["id"], (row, { now }) => row("expires_at", "<=", now)),
  // Anyone may register. A client that has ever connected is kept, because it comes back with the same id.
  prunes("oauth_clients", ["id"], (row, { db, now }) =>
    row.and([
      row("kind", "=", "registered"),
      row("agents", "=", ""),
      row("updated_at", "<=", now - UNUSED_REGISTRATION_MS),
      row("id", "not in", db.selectFrom("oauth_grants").select("client_id")),
    ]),
  ),
];
