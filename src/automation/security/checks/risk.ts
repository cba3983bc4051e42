import type { Operation, View } from "#runtime";

/** The worst first. */
export const SEVERITIES = ["high", "medium", "low"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** A fact about how the server is set up. It holds no secret, and of a URL only the host. */
export interface Risk {
  /** The name of the check, then what it is about. The same risk has the same key in every scan. */
  key: string;
  severity: Severity;
  /** The only field that may hold a member's words. */
  title: string;
  detail: string;
  remedy: string;
  /** The page of the web app where it is mended, if there is one. */
  page: string | null;
}

export interface Survey extends View {
  /** Every tool that an agent can be given, with the policy that it has now. */
  tools(): Promise<(Operation & { policy: string })[]>;
}

export type Check = (survey: Survey) => Promise<Risk[]>;

/** What a check reports when it is about one thing that is or is not so. */
export const when = (isSo: boolean, risk: Risk) => (isSo ? [risk] : []);
