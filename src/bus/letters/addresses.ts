import { z } from "zod";
import { type Change, memberTopic } from "#runtime";
import type { Db } from "#storage";

declare module "#storage" {
  interface Tables {
    /** Only those that their person has shown to be theirs. */
    email_addresses: { member: string; address: string };
  }
}

/** Bare ASCII, without quotes, spaces, commas or routing marks: it means one mailbox in any header or command. */
export const Address = z
  .string()
  .trim()
  .max(254)
  .toLowerCase()
  .refine(
    (text) => text.length > 254 || z.regexes.email.test(text),
    "must be one email address, such as ada@example.com",
  );

const addresses = (db: Db) => db.selectFrom("email_addresses").selectAll();

export const addressOf = async (db: Db, member: string) =>
  (await addresses(db).where("member", "=", member).executeTakeFirst())?.address;

export const holderOf = async (db: Db, address: string) =>
  (await addresses(db).where("address", "=", address).executeTakeFirst())?.member;

export async function setAddress({ db, emit }: Change, member: string, address: string | undefined): Promise<void> {
  await db.deleteFrom("email_addresses").where("member", "=", member).execute();
  if (address) await db.insertInto("email_addresses").values({ member, address }).execute();
  emit("email_address.changed", { subject: member, audience: [memberTopic(member)] });
}
