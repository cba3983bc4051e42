import { HOUR, newId, sha256 } from "#kernel";
import { type Change, prunes } from "#runtime";
import type { Outgoing } from "./providers/provider.ts";

/** `unknown`: the provider may or may not have taken it, and it is not tried again. */
export const STATUSES = ["queued", "sending", "sent", "failed", "unknown"] as const;
/** A member's own mail, a link from the server, or an administrator's trial of the settings. */
export const PURPOSES = ["message", "link", "test"] as const;

export interface EmailRow {
  id: string;
  purpose: (typeof PURPOSES)[number];
  sender: string;
  /** Separated by commas. */
  recipients: string;
  subject: string;
  /** Its text and headers, sealed, until it needs them no more. */
  content: string | null;
  fingerprint: string;
  status: (typeof STATUSES)[number];
  /** In the provider's words. */
  detail: string | null;
  provider_id: string | null;
  attempts: number;
  /** Names the credentials under which an attempt may have succeeded. */
  in_doubt_with: string | null;
  /** When the next attempt is due, or the present one is taken for lost. */
  due_at: number | null;
  expires_at: number;
  created_at: number;
}

declare module "#storage" {
  interface Tables {
    emails: EmailRow;
  }
}

const LONGEST_WAIT_MS = 12 * HOUR;

export interface Draft extends Omit<Outgoing, "id" | "headers"> {
  headers?: Outgoing["headers"] | undefined;
  expiresAt?: number | undefined;
}

export const fingerprintOf = ({ to, subject, text }: Draft) => sha256(JSON.stringify([to.toSorted(), subject, text]));

export function addToOutbox({ db, actor, sealer, now }: Change, purpose: EmailRow["purpose"], draft: Draft) {
  const { to, subject, text, headers = {}, expiresAt = Number.POSITIVE_INFINITY } = draft;
  return db
    .insertInto("emails")
    .values({
      id: newId("eml"),
      purpose,
      sender: actor.name,
      recipients: to.join(),
      subject,
      content: sealer.seal(JSON.stringify({ text, headers })),
      fingerprint: fingerprintOf(draft),
      status: "queued",
      attempts: 0,
      due_at: now,
      expires_at: Math.min(expiresAt, now + LONGEST_WAIT_MS),
      created_at: now,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
}

export const findEmail = ({ db }: Change, id: string) =>
  db.selectFrom("emails").selectAll().where("id", "=", id).executeTakeFirst();

export const updateEmail = ({ db }: Change, id: string, values: Partial<EmailRow>) =>
  db.updateTable("emails").set(values).where("id", "=", id).returningAll().executeTakeFirstOrThrow();

export const pruneOutbox = prunes("emails", ["id"], (row, { cutoff }) =>
  row("created_at", "<", cutoff).and("due_at", "is", null),
);
