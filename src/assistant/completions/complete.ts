import { setTimeout as sleep } from "node:timers/promises";
import { type Account, checkBudgets, recordUsage, type Spending } from "#assistant/usage";
import { preview, SERVER, wellFormed } from "#kernel";
import type { Services } from "#runtime";
import { languageModel, requireProfile } from "#workspace/models";
import { classify, ModelFailure } from "./failures.ts";
import { CHARS_PER_TOKEN, charsOf, type ModelMessage, type ModelTool, userMessage } from "./messages.ts";
import { type Received, receive } from "./streaming.ts";

export interface ModelChoice {
  role: "orchestrator" | "utility";
  /** Another model at that role's endpoint. */
  model?: string | undefined;
}

interface Request extends ModelChoice {
  account: Account;
  messages: ModelMessage[];
  tools?: ModelTool[];
  providerTools?: readonly object[];
  /** The tools are still described, since earlier messages call them, but none may be used. */
  mustAnswer?: boolean;
  signal?: AbortSignal | undefined;
  /** Given all of the text so far. */
  onText?(text: string): void;
  /** Also told of a call that then fails. */
  onSpent?(spending: Spending): void;
}

export type Completion = Pick<Received, "text" | "reasoning" | "calls"> &
  Spending & { model: string; isCutOff: boolean };

/** One try at one model call. Every call goes through here, so each is held to the budgets and counted. */
export async function complete(services: Services, request: Request): Promise<Completion> {
  const { account, messages, tools = [], signal } = request;
  const chosen = await requireProfile(services, request.role);
  const profile = { ...chosen, model: request.model ?? chosen.model };
  await checkBudgets(services, account.agent);

  const received: Received = { text: "", reasoning: "", calls: [] };
  const toolChoice = request.mustAnswer ? ({ type: "none" } as const) : undefined;
  const endpoint = await languageModel(services, profile, request.providerTools);
  const broken = await receive(
    endpoint,
    { prompt: messages, tools, toolChoice, abortSignal: signal },
    received,
    request.onText,
  ).then(
    () => undefined,
    (cause) => classify(profile, cause),
  );

  const { text, reasoning, calls, finish, usage } = received;
  const model = preview(wellFormed(received.model || profile.model), 200);
  const spending = spendingOf(request, received);
  if (usage || text || reasoning) {
    const isPriced = typeof usage?.cost === "number";
    await services.write(SERVER, (change) => recordUsage(change, account, { ...spending, model, isPriced }));
    request.onSpent?.(spending);
  }

  signal?.throwIfAborted();
  if (broken) throw broken;
  if (finish === "content-filter")
    throw new ModelFailure("permanent", "The model's provider withheld the answer under its content rules.");
  if (text.trim() === "" && calls.length === 0)
    throw new ModelFailure("transient", "The model gave an empty answer. Try again.");
  return { text: wellFormed(text), reasoning, calls, model, isCutOff: finish === "length", ...spending };
}

/** Tokens that the provider did not count are estimated, or a stream that breaks off would escape every budget. */
function spendingOf({ messages, tools = [] }: Request, { text, reasoning, calls, usage }: Received): Spending {
  const estimate = (chars: number) => Math.ceil(chars / CHARS_PER_TOKEN);
  return {
    input_tokens: Math.round(
      usage?.input ?? estimate(messages.reduce((sum, message) => sum + charsOf(message), JSON.stringify(tools).length)),
    ),
    output_tokens: Math.round(usage?.output ?? estimate(text.length + reasoning.length + JSON.stringify(calls).length)),
    cost_usd: typeof usage?.cost === "number" ? Math.max(0, usage.cost) : 0,
  };
}

type Question = ModelChoice &
  Pick<Request, "account" | "signal"> & { system: string; prompt: string; retries?: number };

/** One answer without tools, for a check such as a guardrail or a judge. Whatever needs tools or a trace is a run. */
export async function askModel(
  services: Services,
  { system, prompt, retries = 1, ...request }: Question,
): Promise<Completion> {
  const messages: ModelMessage[] = [{ role: "system", content: system }, userMessage(prompt)];
  for (let tried = 0; ; tried++) {
    try {
      return await complete(services, { ...request, messages });
    } catch (error) {
      const mayRetry = tried < retries && error instanceof ModelFailure && error.kind === "transient";
      const delayMs = mayRetry ? error.retryDelayMs(tried) : undefined;
      if (delayMs === undefined) throw error;
      await sleep(delayMs, undefined, { signal: request.signal });
    }
  }
}
