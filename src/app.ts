import type { z } from "zod";
import { activity } from "#bus/activity";
import { board } from "#bus/board";
import { conversations } from "#bus/conversations";
import { inbox } from "#bus/inbox";
import { mail } from "#bus/mail";
import { commandLineCredential, members } from "#bus/members";
import { rooms } from "#bus/rooms";
import { tasks } from "#bus/tasks";
import { type Clock, type Credential, SERVER, type Settings } from "#kernel";
import { createLog, type Log, type Runtime, startRuntime } from "#runtime";

/** The order is that of the gates, the reactions and the tool list. */
const createFeatures = () => [members(), conversations, inbox, mail, rooms, tasks, board, activity] as const;

type OperationsOf<F> = F extends { operations: readonly (infer Each)[] } ? Each : never;
/** Every operation, with its exact types. Clients are typed from this. */
export type AnyOperation = OperationsOf<ReturnType<typeof createFeatures>[number]>;
export type OperationName = AnyOperation["name"];
export type InputOf<Name extends OperationName> = z.input<Extract<AnyOperation, { name: Name }>["input"]>;
export type OutputOf<Name extends OperationName> = z.output<Extract<AnyOperation, { name: Name }>["output"]> & {
  unanswered: number;
};

export type Caller = <Name extends OperationName>(name: Name, input: InputOf<Name>) => Promise<OutputOf<Name>>;

export interface App extends Runtime {
  /** Calls operations as the command line does: as an administrator, under the owner's name or another's. */
  commandLine(as?: string): Promise<Caller>;
  /** Ensures the owner, starts the background work, and returns what answers HTTP. */
  serve(): Promise<import("#surfaces/http").Http>;
}

export interface AppOptions {
  log?: Log;
  clock?: Clock;
}

export async function openApp(settings: Settings, options: AppOptions = {}): Promise<App> {
  const { log = createLog(settings.LOG_LEVEL), clock = Date.now } = options;
  const runtime = await startRuntime({ settings, features: createFeatures(), log, clock });

  const callerFor =
    (credential: Credential): Caller =>
    (name, input) =>
      runtime.dispatcher.call({ name, credential, input, surface: credential.actor.via }) as Promise<never>;
  const ensureOwner = () => callerFor({ actor: SERVER, delegates: [] })("ensure_owner", {});

  return {
    ...runtime,
    async commandLine(as) {
      if (!(await commandLineCredential(runtime.services))) await ensureOwner();
      return callerFor((await commandLineCredential(runtime.services, as)) as Credential);
    },
    async serve() {
      await ensureOwner();
      await runtime.startBackground();
      // Loaded here, so that a one-off command does not pay for it.
      return (await import("#surfaces")).createHttp(runtime);
    },
  };
}
