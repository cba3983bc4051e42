import { actorFor, findMember } from "#bus/members";
import { asBusError, BusError, type Credential, holdsUntrusted, sha256, UNTRUSTED_NOTICE, unauthorized } from "#kernel";
import {
  ADMINS,
  idempotent,
  isBlank,
  memberTopic,
  type Operation,
  publishedSchema,
  type Result,
  type Session,
} from "#runtime";
import { fillIn } from "./placeholders.ts";

export const RUN_TOOL = "run_tool";

export interface Step {
  tool: string;
  input: Result;
}

interface Ran {
  tool: string;
  result: Result;
}

/** The error of the step that failed, with what the steps before it did: those are not undone. */
class ChainStopped extends BusError {
  readonly #ran: Ran[];

  constructor({ code, message, retryAfterSeconds, quoted }: BusError, ran: Ran[], total: number) {
    const before = ran.length > 0 ? `${ran.map(({ tool }) => tool).join(", ")} ran before it` : "nothing ran";
    super(code, `Step ${ran.length + 1} of ${total} failed, and ${before}. ${message}`, { retryAfterSeconds, quoted });
    this.#ran = ran;
  }

  override toJSON() {
    const steps = this.#ran;
    const notice = holdsUntrusted(steps) && { notice: UNTRUSTED_NOTICE };
    return { ...super.toJSON(), failed_step: steps.length + 1, steps, ...notice };
  }
}

/** The caller's own, as it stands now: an earlier step may have waited while a person paused or revoked them. */
async function credentialNow({ db, actor, credential }: Session): Promise<Credential> {
  const member = await findMember(db, actor.name);
  if (member?.revoked_at !== null) throw unauthorized(`${actor.name} has been revoked.`);
  const { isPaused, isAdmin, presenceDueAt, toolsets } = actorFor(member, actor.via);
  const kept = {
    isAdmin: actor.isAdmin && isAdmin,
    toolsets: actor.toolsets.filter((name) => toolsets.includes(name)),
  };
  return {
    actor: { ...actor, ...kept, isPaused, presenceDueAt },
    hostedAgent: credential.hostedAgent,
    delegates: actor === credential.actor ? credential.delegates : [],
  };
}

/** What the dispatcher says about the caller belongs to the whole call, and would make a retried step's input differ. */
const ownFields = ({ unanswered: _count, notice: _notice, agent_paused: _paused, ...result }: Result) => result;

const keyOfStep = (key: string, index: number) => `${sha256(key)} ${index}`;

/** The dispatcher remembers only writes. A retry must also read what it read before, or its writes would differ. */
const memoryOfRead = (key: string, index: number, step: Step) =>
  idempotent({ name: RUN_TOOL, sensitive: true }, keyOfStep(key, index), step);

const isRead = (operation: Operation | undefined) => operation?.effect === "read";

async function runStep(session: Session, step: Step, index: number, key: string | undefined): Promise<Result> {
  const { dispatcher, surface, hangUp } = session;
  const credential = await credentialNow(session);
  const earlier =
    key && isRead(await dispatcher.find(step.tool)) && (await memoryOfRead(key, index, step).recall(session));
  if (earlier) return earlier;
  const keyed = key && isBlank(step.input.idempotency_key) && { idempotency_key: keyOfStep(key, index) };
  return ownFields(
    await dispatcher.call({ name: step.tool, credential, input: { ...step.input, ...keyed }, surface, hangUp }),
  );
}

type Attempt = Step & { result?: Result; error?: BusError };

/** One event for each step. Should this fail, the caller must still learn what the steps did. */
async function record(session: Session, attempts: Attempt[], key: string | undefined) {
  const { actor, services, dispatcher } = session;
  const operations = await Promise.all(attempts.map(({ tool }) => dispatcher.find(tool).catch(() => undefined)));
  // Reads after the last write fed nothing that was kept, so a retry does better to make them afresh.
  const lastWrite = attempts.findLastIndex(({ result }, index) => result && !isRead(operations[index]));
  await services
    .write(actor, async (change) => {
      for (const [index, { result, error, ...step }] of attempts.entries()) {
        // An unknown name is the caller's text, which no event holds.
        const tool = operations[index]?.name ?? null;
        const data = { tool, outcome: error?.code ?? "ok" };
        change.emit("tool.run", { subject: tool ?? RUN_TOOL, audience: [memberTopic(actor.name), ADMINS], data });
        if (key && index < lastWrite && isRead(operations[index]))
          await memoryOfRead(key, index, step).remember(change, result);
      }
    })
    .catch((err) => services.log.warn({ err }, "cannot record a tool run"));
}

/** Runs one tool, whose input is taken as it is. */
export async function runAlone(session: Session, step: Step, key: string | undefined): Promise<Result> {
  const attempt: Attempt = { ...step };
  try {
    attempt.result = await runStep(session, step, 0, key);
    return attempt.result;
  } catch (thrown) {
    attempt.error = asBusError(thrown);
    throw attempt.error;
  } finally {
    await record(session, [attempt], key);
  }
}

/** Runs the steps in turn, each a call of its own, until one fails. */
export async function runChain(session: Session, steps: Step[], key: string | undefined): Promise<Ran[]> {
  const ran: Ran[] = [];
  const attempts: Attempt[] = [];
  try {
    for (const [index, { tool, input }] of steps.entries()) {
      const shape = (await session.dispatcher.find(tool))?.input;
      const step = { tool, input: fillIn(input, ran.at(-1)?.result, shape && publishedSchema(shape)) };
      const result = await runStep(session, step, index, key);
      ran.push({ tool, result });
      attempts.push({ ...step, result });
    }
    return ran;
  } catch (thrown) {
    const error = asBusError(thrown);
    attempts.push({ ...(steps[ran.length] as Step), error });
    throw new ChainStopped(error, ran, steps.length);
  } finally {
    await record(session, attempts, key);
  }
}
