// Whoever reads a person's mail can sign in as them, so an address takes their password and proof that it is theirs.
import { z } from "zod";
import { Address, addressOf, holderOf, postLetter, setAddress, spendAllowance } from "#bus/letters";
import { conflict, forbidden, HOUR, Name, notFound } from "#kernel";
import { type Change, memberTopic, operation, type View } from "#runtime";
import { endLinks, findLink, issueLink, liveLinks } from "./mailed-links.ts";
import { checkCurrentPassword, Password } from "./passwords.ts";
import { confirmationLetter } from "./wording.ts";

const Standing = z.object({
  address: z.string().nullable(),
  unconfirmed: z.string().nullable().describe("A new one, whose link has not been followed yet"),
});

async function standingOf(view: View, member: string): Promise<z.input<typeof Standing>> {
  const asked = await liveLinks(view, "confirm").where("member", "=", member).executeTakeFirst();
  return { address: (await addressOf(view.db, member)) ?? null, unconfirmed: asked?.address ?? null };
}

/** Whatever was mailed to the old address ends with it. */
async function replaceAddress(change: Change, address: string | undefined) {
  const member = change.actor.name;
  await endLinks(change, { member });
  await change.db.deleteFrom("password_links").where("member", "=", member).execute();
  await setAddress(change, member, address);
  return standingOf(change, member);
}

export const getAddress = operation({
  name: "get_email_address",
  summary: "Give the address to which your sign-in and reset links go. An administrator may ask for anyone's.",
  http: "GET /email-address",
  who: "person",
  effect: "read",
  input: z.object({ name: Name.optional().describe("Defaults to you") }),
  output: Standing,
  async run(view, { name = view.actor.name }) {
    if (name !== view.actor.name && !view.actor.isAdmin)
      throw forbidden("Only an administrator sees another's address.");
    return standingOf(view, name);
  },
});

export const changeAddress = operation({
  name: "change_email_address",
  summary: "Mail a link to a new address of yours. It counts once you have followed that link.",
  http: "PUT /email-address",
  who: "person",
  effect: "write",
  sensitive: true,
  input: z.object({ address: Address, password: Password.describe("Your current password") }),
  output: Standing,
  prepare: (session, { password }) => checkCurrentPassword(session, password),
  async run(change, { address }) {
    const member = change.actor.name;
    const refusal = "You have asked for too many confirmations.";
    await spendAllowance(change, { key: `confirmations for ${member}`, perHour: 5, refusal });
    await endLinks(change, { member, purpose: "confirm" });
    const expiresAt = change.now + HOUR;
    const url = await issueLink(change, { member, purpose: "confirm", address, expires_at: expiresAt });
    await postLetter(change, { to: address, expiresAt, ...confirmationLetter(member, url, "an hour") });
    change.emit("email_address.requested", { subject: member, audience: [memberTopic(member)] });
    return standingOf(change, member);
  },
});

export const confirmAddress = operation({
  name: "confirm_email_address",
  summary: "Make an address yours, with the token from the link that was mailed to it.",
  http: "POST /email-address/confirm",
  who: "person",
  effect: "write",
  sensitive: true,
  input: z.object({ token: z.string().trim().max(200) }),
  output: Standing,
  async run(change, { token }) {
    const { name } = change.actor;
    const link = await findLink(change, "confirm", token);
    if (link?.member !== name) {
      throw notFound(`This link was used, has expired, or is not for ${name}. Ask for a new one in Settings.`);
    }
    if (((await holderOf(change.db, link.address)) ?? name) !== name) {
      throw conflict("Someone else here has that address. They must remove it first.");
    }
    return replaceAddress(change, link.address);
  },
});

export const removeAddress = operation({
  name: "remove_email_address",
  summary: "Forget your address, and end the links that were mailed to it.",
  http: "DELETE /email-address",
  who: "person",
  effect: "write",
  input: z.object({}),
  output: Standing,
  run: (change) => replaceAddress(change, undefined),
});
