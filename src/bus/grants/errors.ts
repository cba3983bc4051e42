import type { z } from "zod";
import { BusError } from "#kernel";

/** The standard errors, and the kind of failure that each is here, which decides its HTTP status. */
const KINDS = {
  invalid_request: "invalid",
  invalid_client: "unauthorized",
  invalid_grant: "invalid",
  invalid_target: "invalid",
  invalid_redirect_uri: "invalid",
  invalid_client_metadata: "invalid",
  unsupported_grant_type: "invalid",
  unsupported_response_type: "invalid",
  access_denied: "forbidden",
  too_many_requests: "rate_limited",
} as const;

/** RFC 6749 allows an `error_description` only printable ASCII, without a double quote or a backslash. */
export const asDescription = (text: string) =>
  text
    .replaceAll('"', "'")
    .replaceAll("…", "...")
    .replace(/[^ -[\]-~]/gu, "?");

export class OAuthError extends BusError {
  readonly error: keyof typeof KINDS;

  constructor(error: keyof typeof KINDS, description: string, options?: { retryAfterSeconds: number }) {
    super(KINDS[error], description, options);
    this.error = error;
  }

  get fields() {
    return { error: this.error, error_description: asDescription(this.message) };
  }
}

/** The fields of a query or a form. An empty one counts as absent. */
export type Fields = Readonly<Record<string, string | undefined>>;

export function required(fields: Fields, name: string): string {
  const value = fields[name];
  if (value === undefined) throw new OAuthError("invalid_request", `${name} is required.`);
  return value;
}

export const firstProblem = ({ issues: [issue] }: z.ZodError) =>
  `${issue?.path.join(".") || "it"} ${issue?.message ?? "is not valid"}`;
