// The trust boundary: what may happen to a page while no person is looking. Every such update passes through here.
import { type Heading, MAX_PAGE_CHARS } from "./kind.ts";
import type { Policy } from "./policies/policy.ts";
import { phraseOf, shareKept } from "./words.ts";

export type Action = "create" | "append" | "revise" | "supersede";

interface Update {
  action: Action;
  heading: Heading;
  text: string;
  /** That of its least certain claim. */
  confidence: number;
  contradicts: boolean;
  /** Its cause began outside the workspace, as with a webhook. */
  isFromOutside: boolean;
}

interface Target {
  heading: Heading;
  text: string;
  isConfirmed: boolean;
  isContradicted: boolean;
  /** It was rewritten after the update was drafted. */
  hasMovedOn: boolean;
}

/** Why an update waits for a person. */
export const REASONS = {
  contradiction: "A source contradicts the page.",
  supersede: "It would replace most or all of the page.",
  confirmed: "A person confirmed the page, so it is only added to.",
  disputed: "The page has an open contradiction.",
  moved_on: "The page was rewritten while this was drafted.",
  outside: "The rewrite was set off from outside the workspace.",
  suggest: "The collection's policy lets nothing apply unattended.",
  guard: "The page matches one of the policy's guards.",
  confidence: "Its confidence is below the policy's floor.",
  rewrite: "The collection's policy holds every rewrite.",
  full: `The page would be longer than ${MAX_PAGE_CHARS} characters.`,
} as const;
export type Reason = keyof typeof REASONS;

/** A revision that keeps less of the page's words is a replacement, whatever it is called. */
const LEAST_KEPT = 0.5;

const isGuarded = ({ never_auto }: Policy, { page_kind, title, labels }: Heading) =>
  never_auto.some((guard) => [page_kind, title, ...labels].some((name) => phraseOf(name).includes(phraseOf(guard))));

/** Gives `apply`, or the reason for which a person must decide. */
export function classifyUpdate(update: Update, page: Target | undefined, policy: Policy): Reason | "apply" {
  const { action, text } = update;
  const isRewrite = action === "revise";

  // No policy is asked about these.
  if (update.contradicts) return "contradiction";
  if (action === "supersede") return "supersede";
  if (isRewrite && page) {
    if (page.isConfirmed) return "confirmed";
    if (page.isContradicted) return "disputed";
    if (page.hasMovedOn) return "moved_on";
    if (shareKept(page.text, text) < LEAST_KEPT) return "supersede";
    if (update.isFromOutside) return "outside";
  }
  if (text.length + (isRewrite ? 0 : (page?.text.length ?? 0)) > MAX_PAGE_CHARS) return "full";

  if (policy.autonomy === "suggest") return "suggest";
  if (isGuarded(policy, update.heading) || (page && isGuarded(policy, page.heading))) return "guard";
  if (update.confidence < policy.min_confidence) return "confidence";
  return isRewrite && policy.autonomy !== "auto" ? "rewrite" : "apply";
}
