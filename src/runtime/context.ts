import type { Actor, Clock, Credential, Settings } from "#kernel";
import type { Blobs, Broadcasts, Db, Spooled } from "#storage";
import type { EventDraft } from "./events/event.ts";
import type { EventFeed } from "./events/feed.ts";
import type { GuardedConnect, GuardedFetch } from "./guarded-fetch.ts";
import type { Hook } from "./hooks.ts";
import type { Job, Scheduling } from "./jobs/job.ts";
import type { Log } from "./log.ts";
import type { Dispatcher } from "./operations/dispatcher.ts";
import type { Sealer } from "./sealer.ts";

/** The database as one actor sees it. */
export interface View {
  db: Db;
  actor: Actor;
  settings: Settings;
  sealer: Sealer;
  now: number;
}

/** A view inside a transaction. Its rows, events and jobs commit together or not at all. */
export interface Change extends View {
  /** Returns the event's place in the sequence, which a row may take as its own. */
  emit(type: string, event: EventDraft): number;
  schedule<Payload>(job: Job<Payload> | Pick<Job, "kind">, payload: Payload, when?: Scheduling): void;
  /** Runs other features' reactions now, inside this transaction. One that throws undoes the change. */
  trigger<Payload>(hook: Hook<Payload>, payload: Payload): Promise<void>;
  /**
   * The same transaction, with another's rights. Its events, jobs and reactions are that actor's too, whereas under
   * `{ ...change, actor }` they stay the first one's.
   */
  actingAs(actor: Actor): Change;
}

/** What lives as long as the server does. */
export interface Services {
  db: Db;
  settings: Settings;
  clock: Clock;
  log: Log;
  sealer: Sealer;
  feed: EventFeed;
  broadcasts: Broadcasts;
  blobs: Blobs;
  /** The only way to call a URL that a user, agent or client gave. */
  fetch: GuardedFetch;
  connect: GuardedConnect;
  view(actor: Actor): View;
  /** Resolves once the change is durable. Never call it from inside another change. */
  write<T>(actor: Actor, work: (change: Change) => Promise<T>): Promise<T>;
}

/** A file that came with a call. It is on disk until the call ends. Its name and type are what the client claims. */
export interface Upload extends Spooled {
  name: string;
  mimeType: string;
}

/** One call, outside any transaction. */
export interface Session extends View {
  services: Services;
  credential: Credential;
  /** For a call that makes calls. Each of them passes every gate again. */
  dispatcher: Pick<Dispatcher, "find" | "listedFor" | "unknownTool" | "call">;
  /** How the call came: `mcp`, `rest`, `browser`, `cli`. It may shape a result, but never grants a right. */
  surface: string;
  /** Aborts when the caller hangs up. Made on demand, because most calls never need it. */
  hangUp(): AbortSignal | undefined;
  upload?: Upload | undefined;
  /** Has this run when the call ends, however it ends, before the caller is answered. */
  afterwards(cleanUp: () => Promise<void>): void;
}
