import { notFound, preview } from "#kernel";
import { ADMINS, type Change, serverState } from "#runtime";
import type { Db } from "#storage";
import { type Risk, SEVERITIES } from "./checks/risk.ts";

/** `fixed` is for a scan to say. The two before it are an administrator's word, which later scans respect. */
export const STATUSES = ["open", "dismissed", "promoted", "fixed"] as const;

export interface FindingRow extends Risk {
  status: (typeof STATUSES)[number];
  /** Why it was dismissed. */
  note: string | null;
  feature_request_id: string | null;
  decided_by: string | null;
  found_at: number;
  /** When it took its status. */
  changed_at: number;
}

declare module "#storage" {
  interface Tables {
    security_findings: FindingRow;
  }
}

export const UNDECIDED = { status: "open", note: null, feature_request_id: null, decided_by: null } as const;

/** The id of its run. */
export const latestScan = serverState<string>("security_scan");
export const scannedAt = serverState<number>("security_scanned_at");

export const rankOf = ({ severity }: Risk) => SEVERITIES.indexOf(severity);

/** The worst first. */
export const allFindings = async (db: Db) =>
  (await db.selectFrom("security_findings").selectAll().orderBy("key").execute()).sort((a, b) => rankOf(a) - rankOf(b));

export async function requireFinding(db: Db, key: string): Promise<FindingRow> {
  const found = await db.selectFrom("security_findings").selectAll().where("key", "=", key).executeTakeFirst();
  if (!found) throw notFound(`No finding has the key ${preview(key, 80)}. Take it from list_security_findings.`);
  return found;
}

export const storeFinding = (db: Db, finding: FindingRow) =>
  db
    .insertInto("security_findings")
    .values(finding)
    .onConflict((conflict) => conflict.column("key").doUpdateSet(finding))
    .execute();

export const announce = ({ emit }: Change, verb: string, { key, severity }: Risk) =>
  emit(`finding.${verb}`, { subject: key, audience: [ADMINS], data: { severity } });
