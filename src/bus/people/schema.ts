import { z } from "zod";
import { type MemberRow, presentMember } from "#bus/members";
import { isoTime } from "#kernel";
import type { View } from "#runtime";

export const Role = z.enum(["admin", "member"]);

/** One line, without the marks that could make it read as another's name. */
export const DisplayName = z
  .string()
  .transform((typed) =>
    typed
      .replace(/[\s\p{Cc}]+/gu, " ")
      .replace(/\p{Bidi_Control}/gu, "")
      .trim(),
  )
  .pipe(z.string().max(80));

export const Person = z.object({
  name: z.string(),
  display_name: z.string().nullable(),
  description: z.string(),
  role: Role,
  last_seen: z.string().nullable(),
  joined_at: z.string(),
  removed_at: z.string().nullable(),
  untrusted: z.boolean(),
});

export const OnePerson = z.object({ person: Person });

export const presentPerson = (view: View, person: MemberRow): z.input<typeof Person> => ({
  ...presentMember(view, person),
  display_name: person.display_name,
  role: person.is_admin ? "admin" : "member",
  joined_at: isoTime(person.created_at),
  removed_at: isoTime(person.revoked_at),
});
