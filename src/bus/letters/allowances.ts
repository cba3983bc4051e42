import { BusError, HOUR, MINUTE, newId, SECOND, sha256 } from "#kernel";
import { type Change, prunes, type View } from "#runtime";

declare module "#storage" {
  interface Tables {
    /** `key` is a hash, since it may name a stranger's address. */
    mail_allowances: { id: string; key: string; spent_at: number };
  }
}

/** So many in any 60 minutes. */
interface Allowance {
  key: string;
  perHour: number;
  refusal: string;
}

export async function checkAllowance({ db, now }: View, { key, perHour, refusal }: Allowance): Promise<void> {
  const spent = db.selectFrom("mail_allowances").select("spent_at").where("key", "=", sha256(key));
  const nextToLapse = await spent
    .where("spent_at", ">", now - HOUR)
    .orderBy("spent_at", "desc")
    .limit(1)
    .offset(perHour - 1)
    .executeTakeFirst();
  if (!nextToLapse) return;
  const waitMs = nextToLapse.spent_at + HOUR - now;
  throw new BusError("rate_limited", `${refusal} Try again in ${Math.ceil(waitMs / MINUTE)} min.`, {
    retryAfterSeconds: Math.ceil(waitMs / SECOND),
  });
}

/** Under the write lock, so that servers which share a database cannot overspend it together. */
export async function spendAllowance(change: Change, allowance: Allowance): Promise<void> {
  await checkAllowance(change, allowance);
  const use = { id: newId("use"), key: sha256(allowance.key), spent_at: change.now };
  await change.db.insertInto("mail_allowances").values(use).execute();
}

export const pruneAllowances = prunes("mail_allowances", ["id"], (row, { now }) => row("spent_at", "<=", now - HOUR));
