// Joining comes before there is a credential, so these are no operations.
import { z } from "zod";
import { holderOf, setAddress } from "#bus/letters";
import { enrol, findMember, updateMember } from "#bus/members";
import { hashPassword, NewPassword, savePassword, startSession } from "#bus/sign-in";
import { conflict, NewName, SERVER, sha256, unauthorized } from "#kernel";
import { ADMINS, type Services, type View, validate, withLockout } from "#runtime";
import { type InviteRow, statusOf } from "./invites.ts";
import { DisplayName } from "./schema.ts";

const UNKNOWN_LINKS_ALLOWED = 10;

const REFUSALS = {
  invalid: "This invite link is incomplete, or was turned off.",
  expired: "This invite has expired.",
  used_up: "This invite has been used up.",
};

const Link = z.object({ token: z.string().trim().max(200) });
const Newcomer = Link.extend({
  name: NewName,
  display_name: DisplayName.optional(),
  password: NewPassword,
  /** Of a mailed invite. It is asked, because the link may have been passed on. */
  keep_email: z.boolean().default(false),
});

const findInvite = ({ db }: Pick<View, "db">, token: string) =>
  db.selectFrom("invites").selectAll().where("hash", "=", sha256(token)).executeTakeFirst();

const tryLink = (services: Services, token: string, address: string) =>
  withLockout(services, [{ key: `invites from ${address}`, failures: UNKNOWN_LINKS_ALLOWED }], () =>
    findInvite(services, token),
  );

/** To whoever holds the link, one that is off looks like one that never was. */
function standingOf(view: View, invite: InviteRow | undefined) {
  const status = invite && statusOf(view, invite);
  if (invite && status === "ok") return { status, invite };
  const reason = status === "expired" || status === "used_up" ? status : ("invalid" as const);
  return { status: reason, detail: `${REFUSALS[reason]} Ask whoever invited you for a new link.` };
}

export async function checkInvite(services: Services, input: unknown, address: string) {
  const found = await tryLink(services, validate(Link, input).token, address);
  const { status, detail, invite } = standingOf(services.view(SERVER), found);
  const maker = invite && (await findMember(services.db, invite.created_by));
  return { status, detail, invited_by: maker?.display_name ?? maker?.name, email: invite?.email ?? undefined };
}

async function checkMayJoin(view: View, found: InviteRow | undefined, name: string): Promise<InviteRow> {
  const { invite, detail } = standingOf(view, found);
  if (!invite) throw unauthorized(detail);
  if (await findMember(view.db, name)) throw conflict(`The name ${name} is taken. Choose another.`);
  return invite;
}

/** Makes the account and spends the use together, and signs the newcomer in. Returns the new cookie's value. */
export async function join(services: Services, input: unknown, address: string) {
  const { token, name, display_name, password, keep_email } = validate(Newcomer, input);
  // Checked before the slow hash, so that a stranger cannot keep the server busy with it.
  await checkMayJoin(services.view(SERVER), await tryLink(services, token, address), name);
  const hash = await hashPassword(password);

  return services.write({ ...SERVER, name }, async (change) => {
    const { db } = change;
    const { id, uses, email } = await checkMayJoin(change, await findInvite(change, token), name);
    await db
      .updateTable("invites")
      .set({ uses: uses + 1 })
      .where("id", "=", id)
      .execute();
    change.emit("invite.used", { subject: id, audience: [ADMINS] });
    await enrol(change, { name, type: "person" });
    await updateMember(db, name, { display_name: display_name || null });
    await savePassword(change, name, hash);
    if (keep_email && email && !(await holderOf(db, email))) await setAddress(change, name, email);
    return { name, token: await startSession(change, name) };
  });
}
