import { MINUTE } from "#kernel";
import type { Services } from "#runtime";
import type { Connection } from "./connection.ts";
import { addressOf, type RemoteTool, type ServerRow } from "./store.ts";

const IDLE_MS = 10 * MINUTE;

const client = () => import("./connection.ts");

type Reachable = Pick<ServerRow, "label" | "sealed_address">;

async function connect(services: Services, server: Reachable): Promise<Connection> {
  return (await client()).Connection.open(services, server.label, addressOf(services.sealer, server));
}

export async function listRemoteTools(services: Services, server: Reachable): Promise<RemoteTool[]> {
  const connection = await connect(services, server);
  return connection.listTools().finally(() => connection.close());
}

/** Kept between calls, because a server may hold state in one, such as an open browser. No two members share one. */
export class Sessions {
  readonly #open = new Map<string, { connection: Promise<Connection>; idle: NodeJS.Timeout }>();

  async use<T>(
    services: Services,
    server: Reachable,
    member: string,
    work: (connection: Connection) => Promise<T>,
  ): Promise<T> {
    const key = `${member} ${server.sealed_address}`;
    const current = () => this.#connectionFor(key, () => connect(services, server));
    const first = current();
    try {
      return await work(await first);
    } catch (error) {
      if (!(error instanceof (await client()).SessionEnded)) throw error;
      // A call that learned of it sooner may be using the next session already.
      if (this.#open.get(key)?.connection === first) this.#end(key);
      return work(await current());
    }
  }

  #connectionFor(key: string, open: () => Promise<Connection>) {
    let session = this.#open.get(key);
    if (!session) {
      session = { connection: open(), idle: setTimeout(() => this.#end(key), IDLE_MS).unref() };
      session.connection.catch(() => this.#end(key));
      this.#open.set(key, session);
    }
    session.idle.refresh();
    return session.connection;
  }

  #end(key: string) {
    const session = this.#open.get(key);
    this.#open.delete(key);
    clearTimeout(session?.idle);
    session?.connection.then((connection) => connection.close()).catch(() => {});
  }
}
