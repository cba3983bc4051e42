/** How many automations and runs led to something, and whether the first began outside the workspace. */
export interface Cause {
  depth: number;
  untrusted: boolean;
}

/** A chain of automations and runs ends here. */
export const MAX_CAUSAL_DEPTH = 10;

export const DIRECT_CAUSE: Cause = { depth: 0, untrusted: false };
export const OUTSIDE_CAUSE: Cause = { depth: 0, untrusted: true };

/** Jobs, runs and firings each keep theirs in two columns. */
export const causeOf = ({ depth, untrusted }: { depth: number; untrusted: 0 | 1 }): Cause => ({
  depth,
  untrusted: untrusted === 1,
});
