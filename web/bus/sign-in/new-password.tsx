import { TextField } from "../../ui/fields.tsx";
import type { Values } from "../../ui/form.tsx";

const shared = { type: "password", autoComplete: "new-password", required: true, minLength: 8 };

export const NewPasswordFields = () => (
  <>
    <TextField label="New password" name="password" hint="At least 8 characters." {...shared} />
    <TextField label="Repeat it" name="repeated" {...shared} />
  </>
);

export function newPasswordIn({ text }: Values): string {
  if (text("password") !== text("repeated")) throw new Error("The two passwords differ.");
  return text("password");
}
