import type { Output } from "../api/client.ts";
import { Checkbox, TextArea, TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";

export type Memory = Output<"GET /memories">["memories"][number];

export const MemoryFields = ({ from }: { from?: Memory }) => (
  <>
    <TextArea
      label="What to remember"
      name="content"
      defaultValue={from?.content}
      maxLength={2000}
      required
      autoFocus={!from}
    />
    <div className="grid gap-4 md:grid-cols-2">
      <TextField label="Category" name="category" placeholder="general" defaultValue={from?.category} maxLength={40} />
      <TextField
        label="Key"
        name="key"
        hint="A new memory with the same key replaces this one."
        defaultValue={from?.key}
        maxLength={100}
        autoCapitalize="none"
      />
    </div>
    <Checkbox name="pinned" defaultChecked={from?.pinned}>
      Pin to the top
    </Checkbox>
  </>
);

export const memoryIn = ({ text }: Values) => ({
  content: text("content"),
  category: text("category"),
  key: text("key"),
  pinned: text("pinned") !== "",
});
