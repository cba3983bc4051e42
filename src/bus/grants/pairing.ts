import { randomInt } from "node:crypto";
import { MINUTE, sha256 } from "#kernel";
import { ADMINS, type Change, type View } from "#runtime";

/** Crockford's base 32, which leaves out the letters that are mistaken for digits. */
const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
export const PAIRING_MINUTES = 10;

const randomGroup = () => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join("");

/** The same for a code however a person types or pastes it. */
function hashOf(typed: string): string {
  const symbols = typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[\s\p{Pd}\p{Cf}]/gu, "");
  return sha256(symbols.replace(/[IL]/g, "1").replaceAll("O", "0"));
}

export async function issuePairingCode(change: Change, agent: string) {
  const code = `${randomGroup()}-${randomGroup()}`;
  const expires_at = change.now + PAIRING_MINUTES * MINUTE;
  await change.db
    .insertInto("pairing_codes")
    .values({ hash: hashOf(code), agent, expires_at })
    .execute();
  change.emit("pairing_code.created", { subject: agent, audience: [ADMINS] });
  return { code, expires_at };
}

/** Resolves to the code's agent, or to undefined for a wrong, spent or expired code. */
export async function spendPairingCode({ db, now }: View, typed: string): Promise<string | undefined> {
  const spent = await db
    .deleteFrom("pairing_codes")
    .where("hash", "=", hashOf(typed))
    .where("expires_at", ">", now)
    .returning("agent")
    .executeTakeFirst();
  return spent?.agent;
}
