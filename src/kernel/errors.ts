import { defuse, fence, UNTRUSTED_NOTICE } from "./untrusted.ts";

export const HTTP_STATUS = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  wrong_method: 405,
  conflict: 409,
  paused: 409,
  hop_limit: 409,
  too_long: 413,
  rate_limited: 429,
  locked: 429,
  internal: 500,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof HTTP_STATUS;

type Options = ErrorOptions & { retryAfterSeconds?: number; quoted?: string };

/** A failure that the caller is told about. Its message says what to do next. */
export class BusError extends Error {
  readonly code: ErrorCode;
  readonly retryAfterSeconds: number | undefined;
  /** What an outside service said, which is kept apart from our own words. */
  readonly quoted: string | undefined;

  constructor(code: ErrorCode, detail: string, options: Options = {}) {
    super(detail, options);
    this.code = code;
    this.retryAfterSeconds = options.retryAfterSeconds;
    this.quoted = options.quoted;
  }

  toJSON() {
    const { code, message, quoted } = this;
    return { error: code, detail: message, ...(quoted && { quoted, untrusted: true, notice: UNTRUSTED_NOTICE }) };
  }

  /** As a model reads it. */
  toText(): string {
    const ours = defuse(`${this.code}: ${this.message}`);
    return this.quoted ? `${ours}\n${fence(this.quoted)}` : ours;
  }
}

export const invalid = (detail: string) => new BusError("invalid", detail);
export const unauthorized = (detail: string) => new BusError("unauthorized", detail);
export const forbidden = (detail: string) => new BusError("forbidden", detail);
export const notFound = (detail: string) => new BusError("not_found", detail);
export const conflict = (detail: string) => new BusError("conflict", detail);
export const paused = (detail: string) => new BusError("paused", detail);
export const tooLong = (detail: string) => new BusError("too_long", detail);

/** Anything that is not a `BusError` is a fault of ours, whose details are for the log alone. */
export function asBusError(error: unknown): BusError {
  if (error instanceof BusError) return error;
  return new BusError("internal", "The server met an unexpected fault. Its log has the details.", { cause: error });
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
