import { defineFeature, prunes } from "#runtime";
import { dismissFinding, listSecurityFindings, promoteFinding, reopenFinding, runSecurityScan } from "./operations.ts";
import { carryOutDecisions } from "./statuses.ts";

export { securityScan } from "./scanning.ts";
export { securitySummary } from "./summarizing.ts";

export const security = defineFeature({
  operations: [runSecurityScan, listSecurityFindings, dismissFinding, promoteFinding, reopenFinding],
  reactions: [
    carryOutDecisions,
    prunes("security_findings", ["key"], (row, { cutoff }) =>
      row("status", "=", "fixed").and("changed_at", "<", cutoff),
    ),
  ],
});
