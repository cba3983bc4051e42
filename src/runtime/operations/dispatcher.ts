import { z } from "zod";
import {
  type Actor,
  asBusError,
  type BusError,
  type Credential,
  canonicalName,
  forbidden,
  holdsUntrusted,
  invalid,
  isId,
  isOffered,
  refusal,
  UNTRUSTED_NOTICE,
  unknownName,
} from "#kernel";
import type { Services, Session, Upload, View } from "../context.ts";
import type { Feature } from "../feature.ts";
import type { Operation } from "./define.ts";
import { idempotent } from "./idempotency.ts";
import { type Arguments, isBlank, isRecord, parseInput, validate } from "./input.ts";

export interface CallRequest {
  name: string;
  credential: Credential;
  /** As it arrived. */
  input: unknown;
  /** For the log: `mcp`, `rest`, `browser`, `cli`. */
  surface: string;
  /** For the log, where the credential does not say who called: the client's address. */
  from?: string;
  hangUp?: () => AbortSignal | undefined;
  upload?: Upload;
}

interface Trace {
  actor: Actor;
  operation?: Operation;
  startedAt: number;
  cleanUps: (() => Promise<void>)[];
}

export type Result = Record<string, unknown>;

export const IdempotencyKey = z.union([z.string().max(200), z.number()], "must be text of at most 200 characters");
const AsAgent = z.string().transform(canonicalName);

/** The one door to every operation. Whatever must hold on every surface is enforced here. */
export class Dispatcher {
  readonly operations: readonly Operation[];
  /** Told of each call as it ends. */
  observer: ((call: { operation: string; surface: string; outcome: string }, ms: number) => void) | undefined;
  readonly #byName = new Map<string, Operation>();
  readonly #services: Services;
  readonly #toolSources: NonNullable<Feature["addedTools"]>[];
  readonly #gates: NonNullable<Feature["gate"]>[];
  readonly #permits: NonNullable<Feature["permit"]>[];
  readonly #trailers: NonNullable<Feature["trailer"]>[];
  readonly #inFlight = new Set<Promise<unknown>>();

  constructor(services: Services, features: readonly Feature[]) {
    this.#services = services;
    this.#toolSources = features.flatMap((feature) => feature.addedTools ?? []);
    this.#gates = features.flatMap((feature) => feature.gate ?? []);
    this.#permits = features.flatMap((feature) => feature.permit ?? []);
    this.#trailers = features.flatMap((feature) => feature.trailer ?? []);
    this.operations = features.flatMap((feature) => feature.operations ?? []);
    for (const operation of this.operations) {
      for (const name of [operation.name, ...(operation.aliases ?? [])]) {
        if (this.#byName.has(name)) throw new Error(`Two operations are named ${name}.`);
        this.#byName.set(name, operation);
      }
    }
  }

  /** Every surface and every chain finds its tools here and in `listedFor`, and keeps no list of its own. */
  async find(name: string): Promise<Operation | undefined> {
    return this.#byName.get(name) ?? (await this.#addedTools()).find((tool) => tool.name === name);
  }

  /** What a model that acts as any of these is offered. */
  async listedFor(...actors: Actor[]): Promise<Operation[]> {
    const added = actors.some(({ toolsets }) => toolsets.includes("assistant")) ? await this.#addedTools() : [];
    return [...this.operations, ...added].filter((operation) => actors.some((actor) => isOffered(operation, actor)));
  }

  /** The error for a name that `find` did not know. */
  async unknownTool(name: string, actor: Actor): Promise<BusError> {
    const names = (await this.listedFor(actor)).map((listed) => listed.name);
    return unknownName("tool", name, names);
  }

  async #addedTools() {
    return (await Promise.all(this.#toolSources.map((source) => source(this.#services)))).flat();
  }

  /** Rejects only with a `BusError`. */
  async call(request: CallRequest): Promise<Result> {
    const trace: Trace = { actor: request.credential.actor, startedAt: performance.now(), cleanUps: [] };
    const running = this.#run(request, trace);
    this.#inFlight.add(running);
    try {
      const result = await running;
      this.#log(request, trace, result);
      return result;
    } catch (thrown) {
      const error = asBusError(thrown);
      this.#log(request, trace, undefined, error);
      throw error;
    } finally {
      for (const cleanUp of trace.cleanUps)
        await cleanUp().catch((err) => this.#services.log.warn({ err }, "cannot clean up after a call"));
      this.#inFlight.delete(running);
    }
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.#inFlight);
  }

  async #run({ name, credential, surface, input: sent, upload, hangUp = () => undefined }: CallRequest, trace: Trace) {
    const services = this.#services;
    const operation = this.#byName.get(name) ?? (await this.find(name));
    if (!operation) throw await this.unknownTool(name, credential.actor);
    trace.operation = operation;
    const given = sent ?? {};
    if (!isRecord(given)) throw invalid("The arguments must be a JSON object.");

    const actor = await this.#chooseActor(operation, credential, given);
    trace.actor = actor;
    const refused = refusal(operation, actor);
    if (refused) throw refused;
    for (const gate of this.#gates) await gate({ operation, actor, services });

    const input = parseInput(operation, given);
    const key = operation.effect === "read" || isBlank(given.idempotency_key) ? undefined : given.idempotency_key;
    // As JSON, so that any text is storable and 7 is the same key as "7".
    const storedKey = key !== undefined && JSON.stringify(String(validate(IdempotencyKey, key, ["idempotency_key"])));
    const asked = upload ? [input, upload.name, upload.sha256] : input;
    const memory = storedKey ? idempotent(operation, storedKey, asked) : undefined;
    const afterwards: Session["afterwards"] = (cleanUp) => trace.cleanUps.push(cleanUp);
    const call = { services, dispatcher: this, credential, surface, hangUp, upload, afterwards };
    // A spread followed by more fields is slow enough to show in a send's profile.
    const session: Session = Object.assign(call, services.view(actor));
    // Before `prepare`, whose checks may no longer pass once the first call has taken effect.
    const repeated = memory && (await memory.recall(session));
    if (repeated) return this.#complete(session, repeated);
    for (const permit of this.#permits) await permit(session, operation, input);
    const prepared = await operation.prepare?.(session, input);

    if (operation.effect === "write") {
      const written = services.write(actor, async (change) => {
        // Asked again under the write lock, in case both calls came at once.
        const first = await memory?.recall(change);
        const result = first ?? operation.output.parse(await operation.run(change, input, prepared));
        if (!first) await memory?.remember(change, result);
        return this.#complete(change, result);
      });
      const { afterConflict } = operation;
      if (!afterConflict) return written;
      return written.catch(async (error) => {
        if (asBusError(error).code === "conflict")
          await services.write(actor, (change) => afterConflict(change, input));
        throw error;
      });
    }
    const result = operation.output.parse(await operation.run(session, input, prepared));
    if (memory) await services.write(actor, (change) => memory.remember(change, result));
    return this.#complete(session, result);
  }

  async #chooseActor(operation: Operation, { actor, delegates }: Credential, given: Arguments): Promise<Actor> {
    if (isBlank(given.as_agent)) {
      if (delegates.length === 0 || !operation.actAs) return actor;
      const implied = await operation.actAs(this.#services.view(actor), parseInput(operation, given));
      return delegates.find((delegate) => delegate.name === implied) ?? actor;
    }
    const name = validate(AsAgent, given.as_agent, ["as_agent"]);
    const allowed = [actor, ...delegates].filter((candidate) => !candidate.isHuman);
    const chosen = allowed.find((candidate) => candidate.name === name);
    if (chosen) return chosen;
    const names = allowed.map((candidate) => candidate.name).join(", ") || "no agent";
    throw forbidden(`With this credential, as_agent may name ${names}. Leave it out to act as ${actor.name}.`);
  }

  async #complete(view: View, result: Result): Promise<Result> {
    if (holdsUntrusted(result)) result.notice = UNTRUSTED_NOTICE;
    for (const trailer of this.#trailers) Object.assign(result, await trailer(view));
    return result;
  }

  /** Names, ids and codes only: never anyone's text, and never a secret. */
  #log(request: CallRequest, trace: Trace, result?: Result, error?: BusError) {
    const idOf = (value: unknown) => (typeof value === "string" && isId(value) ? value : undefined);
    const caller = request.credential.actor.name;
    const ms = performance.now() - trace.startedAt;
    const line = {
      surface: request.surface,
      operation: trace.operation?.name ?? "(unknown)",
      caller,
      from: request.from,
      as: trace.actor.name === caller ? undefined : trace.actor.name,
      message_id: idOf(result?.message_id),
      thread_id: idOf(result?.thread_id),
      outcome: error?.code ?? "ok",
      ms: Math.round(ms),
    };
    this.observer?.(line, ms);
    if (error?.cause) this.#services.log.error({ ...line, err: error.cause }, "call");
    else if (!error && trace.operation?.frequent) this.#services.log.debug(line, "call");
    else this.#services.log.info(line, "call");
  }
}
