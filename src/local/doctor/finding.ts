import { messageOf } from "#kernel";

export interface Finding {
  /** The bus, or an agent's name. */
  subject: string;
  check: string;
  /** A note is worth knowing, but nothing is broken. */
  state: "ok" | "note" | "failed";
  /** For a failure, how to mend it. */
  detail: string;
}

/** Resolves to what it found, or throws what is wrong and how to mend it. */
type Check = () => Promise<string | { note: string }> | string;

/** Each link rests on those before it, so the first that fails is the last that is checked. */
export async function checkChain(subject: string, links: Record<string, Check | false>): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [check, run] of Object.entries(links)) {
    if (!run) continue;
    try {
      const found = await run();
      if (typeof found === "string") findings.push({ subject, check, state: "ok", detail: found });
      else findings.push({ subject, check, state: "note", detail: found.note });
    } catch (error) {
      return [...findings, { subject, check, state: "failed", detail: messageOf(error) }];
    }
  }
  return findings;
}
