import type { QueryResult } from "kysely";
import pg from "pg";
import { invalid, newId, SECOND } from "#kernel";
import { type Connection, type Engine, unavailable } from "./engine.ts";

const CHANNEL = "agent_bus";
const BROADCAST_CHANNEL = "agent_bus_broadcast";
const OLDEST_VERSION = 15;
/** SQLSTATE classes: connection, sign-in, no such database, rollback, resources, operator and system faults. */
const STORAGE_FAULTS = /^(08|28|3D|40|53|57|58|25006|25P03)/;
/** A frozen or cut-off database refuses nothing, and calls would otherwise hang until TCP gives up. */
const QUERY_TIMEOUT_MS = 15 * SECOND;

const BEGIN = {
  // The timeout frees the sequence's lock if this server freezes or is cut off while it holds it.
  short: "begin isolation level read committed; set local idle_in_transaction_session_timeout = '10s'",
  long: "begin isolation level read committed; set local idle_in_transaction_session_timeout = '10min'; set local statement_timeout = 0",
};

const types: pg.CustomTypesConfig = {
  // Sequence numbers, times and counts all fit a double.
  getTypeParser: (id, format) => (id === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(id, format)),
};

function rethrow(error: unknown): never {
  const isQueryFault = error instanceof pg.DatabaseError && !STORAGE_FAULTS.test(error.code ?? "");
  throw isQueryFault ? error : unavailable(error);
}

const connectionTo = (client: pg.Pool | pg.PoolClient, query_timeout?: number): Connection => ({
  async query<Row>(text: string, parameters: readonly unknown[] = []): Promise<QueryResult<Row>> {
    const query = { text, values: [...parameters], query_timeout };
    const { rows, rowCount } = await client.query(query).catch(rethrow);
    return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
  },
});

/** A broken connection also fails the query that next uses it, which is where it is handled. */
const ignore = () => {};

export async function openPostgres(url: string): Promise<Engine> {
  const config = { connectionString: url, types, connectionTimeoutMillis: 5 * SECOND, keepAlive: true };
  const pool = new pg.Pool(config).on("error", ignore).on("connect", (client) => client.on("error", ignore));
  const reader = connectionTo(pool, QUERY_TIMEOUT_MS);
  const self = newId("srv");
  const broadcastListeners: ((text: string) => void)[] = [];
  let stopListening = async () => {};

  const { rows } = await reader.query<{ server_version_num: string }>("show server_version_num");
  if (Number(rows[0]?.server_version_num) < OLDEST_VERSION * 10_000) {
    await pool.end();
    throw invalid(`DATABASE_URL must name PostgreSQL ${OLDEST_VERSION} or later.`);
  }

  return {
    dialect: "postgres",
    reader,
    pool,
    async transact(work, { isLong = false } = {}) {
      const client = await pool.connect().catch(rethrow);
      const connection = connectionTo(client, isLong ? undefined : QUERY_TIMEOUT_MS);
      try {
        await connection.query(isLong ? BEGIN.long : BEGIN.short);
        const result = await work(connection);
        await connection.query("commit");
        client.release();
        return result;
      } catch (error) {
        // Ending the connection rolls back, whatever state it is in.
        client.release(true);
        throw error;
      }
    },
    async announce(connection) {
      await connection.query("select pg_notify($1, $2)", [CHANNEL, self]);
    },
    onAnnouncement(listener) {
      stopListening = keepListening(config, ({ channel, payload = "" }) => {
        if (payload.startsWith(self)) return;
        if (channel === CHANNEL) listener();
        else for (const hear of broadcastListeners) hear(payload.slice(self.length));
      });
    },
    broadcasts: {
      async send(text) {
        await reader.query("select pg_notify($1, $2)", [BROADCAST_CHANNEL, self + text]);
      },
      listen: (listener) => void broadcastListeners.push(listener),
    },
    async close() {
      await stopListening();
      await pool.end();
    },
  };
}

/** Holds one LISTEN connection, and makes another whenever it drops. */
function keepListening(config: pg.ClientConfig, onNotice: (notice: pg.Notification) => void) {
  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  let isStopped = false;

  function connect() {
    const attempt = new pg.Client(config);
    client = attempt;
    attempt.on("error", ignore).on("notification", onNotice);
    attempt.once("end", () => {
      if (!isStopped) retry = setTimeout(connect, SECOND).unref();
    });
    attempt
      .connect()
      .then(() => attempt.query(`listen ${CHANNEL}; listen ${BROADCAST_CHANNEL}`))
      .catch(() => attempt.end());
  }
  connect();

  return () => {
    isStopped = true;
    clearTimeout(retry);
    return client.end();
  };
}
