import { type FormEvent, useState } from "react";
import { write } from "../api/operations.ts";
import { TextField } from "../ui/fields.tsx";
import { toast, toastError } from "../ui/toast.tsx";

/** Empties at once, so that the next can be typed. A title that could not be saved comes back. */
export function QuickAdd({ collections, mayBeHidden }: { collections: string[]; mayBeHidden: boolean }) {
  const [title, setTitle] = useState("");
  function add(event: FormEvent) {
    event.preventDefault();
    if (title.trim() === "") return;
    setTitle("");
    write("POST /todos", { title, collections }).then(
      () => mayBeHidden && toast(`Added: ${title}`),
      (error) => {
        setTitle((typed) => `${title} ${typed}`.trim());
        toastError(error);
      },
    );
  }
  return (
    <form onSubmit={add} className="min-w-48 flex-1">
      <TextField
        label="Add a to-do"
        hideLabel
        placeholder="Add a to-do, and press Enter"
        enterKeyHint="done"
        maxLength={300}
        value={title}
        onChange={({ target }) => setTitle(target.value)}
      />
    </form>
  );
}
