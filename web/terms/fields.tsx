import type { Output } from "../api/client.ts";
import { TextArea, TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";

export const TermFields = ({ entry }: { entry?: Output<"GET /terms">["terms"][number] }) => (
  <>
    <TextField label="Term" name="term" defaultValue={entry?.term} maxLength={300} required autoFocus={!entry} />
    <TextArea label="Definition" name="definition" defaultValue={entry?.definition} maxLength={4000} required />
    <TextArea label="Notes" name="notes" defaultValue={entry?.notes} maxLength={4000} />
    <TextField label="Source" name="source" hint="Where it comes from." defaultValue={entry?.source} maxLength={500} />
  </>
);

export const termIn = ({ text }: Values) => ({
  term: text("term"),
  definition: text("definition"),
  notes: text("notes"),
  source: text("source"),
});
