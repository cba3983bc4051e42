import type { Output } from "../api/client.ts";
import { Select, TextArea, TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";

type Skill = Output<"GET /skills/:id">;

const MODES = [
  ["reply", "A reply"],
  ["artifact", "An artifact"],
] as const;

export const SkillFields = ({ saved }: { saved?: Skill }) => (
  <>
    <TextField label="Name" name="name" defaultValue={saved?.name} maxLength={300} required autoFocus={!saved} />
    <TextField
      label="Description"
      name="description"
      hint="When to use it."
      defaultValue={saved?.description}
      maxLength={500}
    />
    <TextArea label="Instructions" name="instructions" defaultValue={saved?.instructions} maxLength={50_000} required />
    <Select label="Gives" name="mode" options={MODES} defaultValue={saved?.mode} />
  </>
);

export const skillIn = ({ text }: Values) => ({
  name: text("name"),
  description: text("description"),
  instructions: text("instructions"),
  mode: text("mode") as Skill["mode"],
});
