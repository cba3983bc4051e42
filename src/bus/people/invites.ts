import { z } from "zod";
import { Address, postLetter } from "#bus/letters";
import { DAY, Id, invalid, isoTime, newId, newSecret, notFound, preview, sha256 } from "#kernel";
import { ADMINS, type Change, operation, type View } from "#runtime";
import type { Flag } from "#storage";

export interface InviteRow {
  id: string;
  hash: string;
  label: string;
  /** Where it was mailed. */
  email: string | null;
  enabled: Flag;
  max_uses: number | null;
  uses: number;
  expires_at: number | null;
  created_by: string;
  created_at: number;
}

declare module "#storage" {
  interface Tables {
    invites: InviteRow;
  }
}

const Invite = z.object({
  id: z.string(),
  label: z.string(),
  email: z.string().nullable(),
  status: z.enum(["ok", "off", "expired", "used_up"]),
  uses: z.int(),
  max_uses: z.int().nullable(),
  expires_at: z.string().nullable(),
  created_by: z.string(),
  created_at: z.string(),
});
const OneInvite = z.object({ invite: Invite });

export function statusOf({ now }: View, invite: InviteRow): z.output<typeof Invite>["status"] {
  if (invite.max_uses !== null && invite.uses >= invite.max_uses) return "used_up";
  if (invite.expires_at !== null && invite.expires_at <= now) return "expired";
  return invite.enabled ? "ok" : "off";
}

const presentInvite = (view: View, invite: InviteRow) => ({
  ...invite,
  status: statusOf(view, invite),
  expires_at: isoTime(invite.expires_at),
  created_at: isoTime(invite.created_at),
});

const invitation = ({ created_by, expires_at }: InviteRow, url: string) => ({
  subject: `${created_by} invites you to agent-bus`,
  text: `${created_by} invites you to their workspace at ${new URL(url).host}. Choose a name and a password here:\n\n${url}\n\nThe link lets one person in${expires_at ? `, until ${new Date(expires_at).toUTCString()}` : ""}.`,
  expiresAt: expires_at ?? undefined,
});

const noSuchInvite = (id: string) => notFound(`There is no invite ${preview(id, 40)}. The list of invites gives ids.`);

export const createInvite = operation({
  name: "create_invite",
  summary: "Make a link at which people join as members. It is shown only this once.",
  http: "POST /invites",
  who: "admin",
  effect: "write",
  creates: true,
  sensitive: true,
  input: z.object({
    label: z.string().trim().max(100).default("").describe("Whom it is for. Only administrators see it"),
    days: z.number().min(0).max(365).default(7).describe("How long it lasts: up to 365, or 0 for no end; default 7"),
    max_uses: z.int().min(0).max(1000).default(1).describe("Up to 1000 people, or 0 for no limit; default 1"),
    email: Address.optional().describe("Also mail it to this address. It then lets one person in"),
  }),
  output: OneInvite.extend({ url: z.string() }),
  async run(change, { label, days, max_uses, email }) {
    const { db, actor, now, settings } = change;
    if (email && max_uses !== 1) throw invalid("A mailed invite lets one person in. Leave max_uses out.");
    const token = newSecret("abi");
    const invite: InviteRow = {
      id: newId("inv"),
      hash: sha256(token),
      label: label || (email ?? ""),
      email: email ?? null,
      enabled: 1,
      max_uses: max_uses || null,
      uses: 0,
      expires_at: days ? now + Math.ceil(days * DAY) : null,
      created_by: actor.name,
      created_at: now,
    };
    await db.insertInto("invites").values(invite).execute();
    change.emit("invite.created", { subject: invite.id, audience: [ADMINS] });
    const url = `${settings.PUBLIC_URL}/join/${token}`;
    if (email) await postLetter(change, { to: email, ...invitation(invite, url) });
    return { invite: presentInvite(change, invite), url };
  },
});

export const listInvites = operation({
  name: "list_invites",
  summary: "List the invites, newest first, without their links.",
  http: "GET /invites",
  who: "admin",
  effect: "read",
  input: z.object({}),
  output: z.object({ invites: z.array(Invite) }),
  async run(view) {
    const rows = await view.db.selectFrom("invites").selectAll().orderBy("id", "desc").execute();
    return { invites: rows.map((invite) => presentInvite(view, invite)) };
  },
});

export const switchInvite = operation({
  name: "switch_invite",
  summary: "Turn an invite off, or on again. Those who joined by it stay.",
  http: "PUT /invites/:id",
  who: "admin",
  effect: "write",
  input: z.object({ id: Id, enabled: z.boolean() }),
  output: OneInvite,
  async run(change, { id, enabled }) {
    // Whoever turns it on answers for it from then on, as its maker did.
    const values = enabled ? ({ enabled: 1, created_by: change.actor.name } as const) : ({ enabled: 0 } as const);
    const update = change.db.updateTable("invites").set(values).where("id", "=", id);
    const invite = await update.returningAll().executeTakeFirst();
    if (!invite) throw noSuchInvite(id);
    change.emit("invite.switched", { subject: id, audience: [ADMINS], data: { enabled } });
    return { invite: presentInvite(change, invite) };
  },
});

export const deleteInvite = operation({
  name: "delete_invite",
  summary: "End an invite and take it off the list. Those who joined by it stay.",
  http: "DELETE /invites/:id",
  who: "admin",
  effect: "write",
  input: z.object({ id: Id }),
  output: z.object({ id: z.string(), deleted: z.literal(true) }),
  async run({ db, emit }, { id }) {
    if (!(await db.deleteFrom("invites").where("id", "=", id).returning("id").executeTakeFirst()))
      throw noSuchInvite(id);
    emit("invite.deleted", { subject: id, audience: [ADMINS] });
    return { id, deleted: true as const };
  },
});

export async function disableInvitesBy({ db }: Change, name: string): Promise<void> {
  await db.updateTable("invites").set({ enabled: 0 }).where("created_by", "=", name).execute();
}
