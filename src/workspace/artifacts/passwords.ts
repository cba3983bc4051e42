import { z } from "zod";
import { hashPassword, NewPassword, passwordMatches } from "#bus/sign-in";
import { HOUR, sha256 } from "#kernel";
import { type Change, operation, type Services, withLockout } from "#runtime";
import { announce, ItemRef, requireManaged } from "#workspace/items";
import { artifact } from "./kind.ts";
import { ensureSlug, type Share } from "./shares.ts";

export const PASS_LIFETIME_MS = 12 * HOUR;

const common = { who: "member", effect: "write", toolset: "workspace" } as const;
const Guarded = z.object({ id: z.string(), has_password: z.boolean() });

async function guardWith(change: Change, id: string, password_hash: string | null) {
  const item = await requireManaged(change, artifact, id);
  await ensureSlug(change, item);
  await change.db.updateTable("artifact_shares").set({ password_hash }).where("item_id", "=", item.id).execute();
  announce(change, artifact, "password_changed", item);
  return { id: item.id, has_password: password_hash !== null };
}

export const setArtifactPassword = operation({
  ...common,
  name: "set_artifact_password",
  summary: "Have an artifact's link ask for a password. Set it before you make the artifact unlisted or public.",
  http: "PUT /artifacts/:id/password",
  sensitive: true,
  input: z.object({ id: ItemRef, password: NewPassword.describe("8 to 1000 characters") }),
  output: Guarded,
  prepare: (session, { id, password }) => requireManaged(session, artifact, id).then(() => hashPassword(password)),
  run: (change, { id }, hash) => guardWith(change, id, hash),
});

export const removeArtifactPassword = operation({
  ...common,
  name: "remove_artifact_password",
  summary: "Let an artifact's link open without a password again.",
  http: "DELETE /artifacts/:id/password",
  unlisted: true,
  input: z.object({ id: ItemRef }),
  output: Guarded,
  run: (change, { id }) => guardWith(change, id, null),
});

/** Names the password too, so that changing it ends every pass. */
const lockOf = ({ slug, password_hash }: Share) => `share ${sha256(`${slug} ${password_hash}`)}`;

/** Gives a pass for the right password. Throws `locked` after too many wrong ones. */
export function unlock(services: Services, share: Share, password: string, address: string) {
  const lock = lockOf(share);
  const byAddress = { key: `${lock} from ${address}`, failures: 5 };
  return withLockout(services, [byAddress, { key: lock, failures: 50 }], async () =>
    (await passwordMatches(password, share.password_hash ?? undefined))
      ? services.sealer.seal(`${lock} until ${services.clock() + PASS_LIFETIME_MS}`)
      : undefined,
  );
}

export function admits({ sealer, clock }: Services, share: Share, pass = ""): boolean {
  if (share.password_hash === null) return true;
  try {
    const [lock, endsAt] = sealer.unseal(pass).split(" until ");
    return lock === lockOf(share) && Number(endsAt) > clock();
  } catch {
    return false;
  }
}
