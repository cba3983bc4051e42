import { z } from "zod";
import { isoTime } from "#kernel";
import type { Dated } from "./pages/retractions.ts";

export const common = { who: "member", toolset: "workspace" } as const;

/** An item of any kind, as it is called now. */
export const Named = z.object({ id: z.string(), kind: z.string(), title: z.string() });
type Names = ReadonlyMap<string, z.output<typeof Named>>;

export const Claim = z.object({
  statement: z.string(),
  source: Named,
  confidence: z.number(),
  captured_at: z.string(),
  retracted_at: z.string().optional().describe("When a pass found that its source no longer says this"),
});

export const presentClaims = (claims: readonly Dated[], names: Names) =>
  claims.flatMap((claim) => {
    const source = names.get(claim.source_id);
    const times = { captured_at: isoTime(claim.captured_at), retracted_at: isoTime(claim.retracted_at) ?? undefined };
    return source ? [{ ...claim, source, ...times }] : [];
  });
