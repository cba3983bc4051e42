// Asking for a link and following it come before there is a credential, so these are no operations.
import { z } from "zod";
import { Address, addressOf, checkAllowance, holderOf, postLetter, spendAllowance } from "#bus/letters";
import { HOUR, MINUTE, SERVER, unauthorized } from "#kernel";
import { type Change, job, type Services, type View, validate } from "#runtime";
import { endLinks, findLink, issueLink } from "./mailed-links.ts";
import { isPasswordFixed, issuePasswordLink } from "./passwords.ts";
import { startSession } from "./sessions.ts";
import { resetLetter, signInLetter } from "./wording.ts";

const Request = z.object({ email: Address, purpose: z.enum(["sign_in", "reset"]).default("sign_in") });

async function mailSignIn(change: Change, member: string, to: string) {
  const expiresAt = change.now + 15 * MINUTE;
  const url = await issueLink(change, { member, purpose: "sign_in", address: to, expires_at: expiresAt });
  await postLetter(change, { to, expiresAt, ...signInLetter(member, url, "15 minutes") });
}

async function mailReset(change: Change, member: string, to: string) {
  const expiresAt = change.now + HOUR;
  const url = await issuePasswordLink(change, member, { expiresAt, maker: null });
  await postLetter(change, { to, expiresAt, ...resetLetter(member, url, "an hour") });
}

export const mailLink = job<{ member: string | null; purpose: z.output<typeof Request>["purpose"] }>({
  kind: "sign_in.mail_link",
  maxAttempts: 3,
  run: ({ services, actor }, { member, purpose }) =>
    services.write(actor, async (change) => {
      const to = member && (await addressOf(change.db, member));
      if (!member || !to) return;
      // An owner whose password is a setting cannot choose another, but can still be let in.
      await (purpose === "reset" && !isPasswordFixed(change, member) ? mailReset : mailSignIn)(change, member, to);
    }),
});

/** Counts, stores and answers the same whether or not anyone has that address. All that differs is left to the job. */
export async function askForLink(services: Services, input: unknown, clientAddress: string): Promise<void> {
  const { email, purpose } = validate(Request, input);
  const refusal = "Too many links were asked for.";
  const allowances = [
    { key: `links from ${clientAddress}`, perHour: 20, refusal },
    { key: `links to ${email}`, perHour: 5, refusal },
  ];
  // First without the write lock, so that a flood of refused requests holds up nobody.
  for (const allowance of allowances) await checkAllowance(services.view(SERVER), allowance);
  await services.write(SERVER, async (change) => {
    for (const allowance of allowances) await spendAllowance(change, allowance);
    change.schedule(mailLink, { member: (await holderOf(change.db, email)) ?? null, purpose });
  });
}

const Link = z.object({ token: z.string().trim().max(200) });

async function holderOfLink(view: View, token: string) {
  const link = await findLink(view, "sign_in", token);
  if (!link) throw unauthorized("This link was used or has expired. Ask for a new one on the sign-in page.");
  return link.member;
}

/** Spends all of its person's sign-in links. Returns the new cookie's value. */
export async function signInByLink(services: Services, input: unknown) {
  const { token } = validate(Link, input);
  await holderOfLink(services.view(SERVER), token);
  return services.write(SERVER, async (change) => {
    const name = await holderOfLink(change, token);
    await endLinks(change, { member: name, purpose: "sign_in" });
    return { name, token: await startSession(change, name) };
  });
}
