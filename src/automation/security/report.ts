import { z } from "zod";
import { isoTime, PageBudget } from "#kernel";
import type { View } from "#runtime";
import { AREAS } from "./checks/index.ts";
import { SEVERITIES } from "./checks/risk.ts";
import { findLatestScan } from "./scanning.ts";
import { allFindings, type FindingRow, STATUSES, scannedAt } from "./store.ts";
import { summaryOf } from "./summarizing.ts";

export const Status = z.enum(STATUSES);

export const Finding = z.object({
  key: z.string(),
  severity: z.enum(SEVERITIES),
  status: Status,
  title: z.string(),
  detail: z.string(),
  remedy: z.string(),
  page: z.string().nullable().describe("Where in the web app it is mended"),
  note: z.string().nullable(),
  feature_request_id: z.string().nullable(),
  decided_by: z.string().nullable(),
  found_at: z.string(),
  changed_at: z.string(),
  untrusted: z.literal(true),
});

export const presentFinding = (finding: FindingRow): z.input<typeof Finding> => ({
  ...finding,
  found_at: isoTime(finding.found_at),
  changed_at: isoTime(finding.changed_at),
  untrusted: true,
});

export const Report = z.object({
  scan: z
    .object({
      run_id: z.string(),
      status: z.string(),
      error: z.string().nullable(),
      steps: z.array(z.object({ name: z.string(), done: z.boolean() })),
    })
    .nullable()
    .describe("The latest, which may still be under way"),
  scanned_at: z.string().nullable().describe("When a scan last came to its end"),
  open: z.record(z.enum(SEVERITIES), z.int()).describe("How many findings are open, by severity"),
  summary: z
    .object({ text: z.string(), untrusted: z.literal(true) })
    .nullable()
    .describe("A model's, of the open findings. It comes a moment after the scan, and only if a model is set"),
  findings: z.array(Finding),
  more: z.boolean(),
  next_offset: z.int().optional(),
});

export async function report(
  { db, actor }: View,
  status: FindingRow["status"],
  offset = 0,
): Promise<z.input<typeof Report>> {
  const run = await findLatestScan(db);
  const all = await allFindings(db);
  const count = (severity: string) => all.filter((each) => each.status === "open" && each.severity === severity).length;
  // What an outsider set off learns how many weak points there are, but not where.
  const chosen = actor.cause.untrusted ? [] : all.filter((each) => each.status === status).slice(offset);
  const { rows, more } = new PageBudget(actor, chosen.length).take(chosen.map(presentFinding));
  const steps = Object.keys(AREAS).map((name, index) => ({ name, done: index < (run?.steps ?? 0) }));
  const text = actor.cause.untrusted ? null : await summaryOf(db, all);
  return {
    scan: run ? { run_id: run.id, status: run.status, error: run.error, steps } : null,
    scanned_at: isoTime((await scannedAt.get(db)) ?? null),
    open: { high: count("high"), medium: count("medium"), low: count("low") },
    summary: text === null ? null : { text, untrusted: true },
    findings: rows,
    more,
    ...(more && { next_offset: offset + rows.length }),
  };
}
