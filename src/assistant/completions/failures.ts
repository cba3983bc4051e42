import { BusError, MINUTE, SECOND } from "#kernel";
import { isRecord, RefusedUrl } from "#runtime";
import { type Profile, safeFailure } from "#workspace/models";

const RETRY_DELAYS_MS = [SECOND, 4 * SECOND, 15 * SECOND];
const LONGEST_WAIT_MS = MINUTE;

/** Providers share no code for this. These are the words of OpenAI, OpenRouter, Anthropic, Gemini, vLLM and llama.cpp. */
const OVERFULL =
  /context[ _](length|window|size)|(prompt|input) is too long|maximum number of tokens|too many (input )?tokens|reduce the length/i;

/** OpenAI sends these as 429, which no wait mends. */
const OUT_OF_CREDIT = /insufficient_quota|credit_balance_exhausted|_(spend|usage)_limit_exceeded/;

/** Its message is for the person who asked, and holds no key. */
export class ModelFailure extends BusError {
  /** `account` is as final as `permanent`, but the request itself was not at fault. */
  readonly kind: "transient" | "overfull" | "permanent" | "account";

  constructor(kind: ModelFailure["kind"], detail: string, retryAfterSeconds?: number) {
    super("unavailable", detail, { retryAfterSeconds });
    this.kind = kind;
  }

  /** The pause before another try, after so many earlier ones. Undefined if there should be none. */
  retryDelayMs(retries: number): number | undefined {
    const usual = RETRY_DELAYS_MS[retries];
    if (usual === undefined || this.kind === "permanent" || this.kind === "account") return undefined;
    if (this.kind === "overfull") return 0;
    const delayMs = this.retryAfterSeconds === undefined ? usual : this.retryAfterSeconds * SECOND;
    return delayMs > LONGEST_WAIT_MS ? undefined : delayMs;
  }
}

/** Takes what the SDK threw, or the bare object of an error that came inside a stream. */
export function classify(profile: Profile, cause: unknown): ModelFailure {
  const { statusCode, code, message, metadata, responseBody, responseHeaders } = isRecord(cause) ? cause : {};
  const status = [statusCode, Number(code)].find((value): value is number => typeof value === "number" && value >= 400);
  const words = String(message || responseBody || cause);
  const said = safeFailure(profile, Object.assign(new Error(words), { statusCode: status })).message.replace(/\.$/, "");
  const everything = `${words} ${code} ${isRecord(metadata) ? metadata.error_type : ""} ${responseBody}`;
  const retryAfter = isRecord(responseHeaders) ? Number.parseFloat(String(responseHeaders["retry-after"])) : Number.NaN;

  if (status === 401) {
    return new ModelFailure(
      "account",
      `The model's provider refused the key (${said}). An administrator can check it under Settings, Models.`,
    );
  }
  // OpenRouter holds credit back for the requests that are under way, and says when it is free again.
  if (status === 402 && retryAfter >= 0)
    return new ModelFailure(
      "transient",
      `The model's provider is limiting requests (${said}). Try again later.`,
      retryAfter,
    );
  if (status === 402 || OUT_OF_CREDIT.test(everything)) {
    return new ModelFailure(
      "account",
      `The model's provider wants more credit (${said}). An administrator can add some.`,
    );
  }
  if (status === 413 || (status !== 429 && OVERFULL.test(everything))) {
    return new ModelFailure(
      "overfull",
      `This is too much for the model's window (${said}). Send less, or choose fewer collections.`,
    );
  }
  if (cause instanceof RefusedUrl || (status !== undefined && status < 500 && ![408, 409, 429].includes(status))) {
    return new ModelFailure(
      "permanent",
      `The request to the model was refused (${said}). An administrator can test it under Settings, Models.`,
    );
  }
  const trouble = status === 429 ? "is limiting requests" : "gave no whole answer";
  return new ModelFailure(
    "transient",
    `The model's provider ${trouble} (${said}). Try again later.`,
    retryAfter >= 0 ? retryAfter : undefined,
  );
}
