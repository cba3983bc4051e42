import { z } from "zod";
import { isoTime } from "#kernel";
import type { Claim as StoredClaim } from "./pages/passages.ts";

export const common = { who: "member", toolset: "workspace" } as const;

/** An item of any kind, as it is called now. */
export const Named = z.object({ id: z.string(), kind: z.string(), title: z.string() });
export type Names = ReadonlyMap<string, z.output<typeof Named>>;

export const Claim = z.object({
  statement: z.string(),
  source: Named,
  confidence: z.number(),
  captured_at: z.string(),
});

export const presentClaims = (claims: readonly StoredClaim[], names: Names) =>
  claims.flatMap((claim) => {
    const source = names.get(claim.source_id);
    return source ? [{ ...claim, source, captured_at: isoTime(claim.captured_at) }] : [];
  });
