import { Pencil, Plus, StickyNote } from "lucide-react";
import { useState } from "react";
import type { Output } from "../../api/client.ts";
import { useList, write } from "../../api/operations.ts";
import { MemberName } from "../../ui/avatar.tsx";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { TextArea, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { Facts, ShowMore } from "../../ui/list.tsx";
import { Markdown } from "../../ui/markdown.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";

type Entry = Output<"GET /board">["entries"][number];

export default function BoardPage({ start = "" }: { start?: string }) {
  const [prefix, setPrefix] = useState(start);
  const list = useList(
    "GET /board",
    { prefix, limit: 50 },
    {
      rows: (page) => page.entries,
      next: (page) => page.more && { after: page.entries.at(-1)?.key },
      changedBy: ["board"],
      keepPrevious: true,
    },
  );
  const add = (
    <Dialog
      title="New note"
      trigger={
        <Button look="primary" icon={Plus}>
          New note
        </Button>
      }
    >
      {(close) => <NoteForm close={close} />}
    </Dialog>
  );
  const none = (
    <Empty icon={StickyNote} title={prefix ? "No key starts with that" : "The board is empty"}>
      Notes here are shared by every member: decisions, conventions, who owns what.
    </Empty>
  );

  return (
    <Page title="Board" actions={add}>
      {(prefix !== "" || list.isPlaceholderData || Boolean(list.data?.length)) && (
        <div className="mb-4 md:w-80">
          <TextField
            type="search"
            label="Keys that start with"
            hideLabel
            placeholder="Keys that start with…"
            maxLength={200}
            value={prefix}
            onChange={({ target }) => setPrefix(target.value)}
          />
        </div>
      )}
      <Loaded query={list} empty={none}>
        {(entries) => (
          <div className="grid gap-3 lg:grid-cols-2">
            {entries.map((entry) => (
              <Note key={entry.key} entry={entry} />
            ))}
          </div>
        )}
      </Loaded>
      <ShowMore list={list} />
    </Page>
  );
}

const Note = ({ entry }: { entry: Entry }) => (
  <article aria-label={entry.key} className="card flex min-w-0 flex-col gap-2 p-4 pt-2.5">
    <div className="-mr-1.5 flex items-center gap-2">
      <h2 className="min-w-0 flex-1 font-mono text-[13px] font-semibold">{entry.key}</h2>
      <Dialog title={`Edit ${entry.key}`} trigger={<Button look="quiet" icon={Pencil} label={`Edit ${entry.key}`} />}>
        {(close) => <NoteForm entry={entry} close={close} />}
      </Dialog>
    </div>
    <div className="flex-1">
      <Markdown>{entry.value}</Markdown>
    </div>
    <Facts>
      <MemberName name={entry.updated_by} />
      <Time at={entry.updated_at} />
      <span>version {entry.version}</span>
    </Facts>
  </article>
);

function NoteForm({ entry, close }: { entry?: Entry; close(): void }) {
  // Of the text that the edit began with, so that saving cannot erase what an agent wrote in the meantime.
  const [expected_version] = useState(entry?.version ?? 0);
  async function save({ text }: Values) {
    await write("PUT /board/:key{.+}", {
      key: entry?.key ?? text("key").trim(),
      value: text("value"),
      expected_version,
    });
    close();
  }
  return (
    <Form submit="Save" onCancel={close} action={save}>
      {!entry && (
        <TextField
          label="Key"
          name="key"
          hint="Letters, digits and . _ / -"
          placeholder="decisions/database"
          required
          autoFocus
          autoCapitalize="none"
        />
      )}
      <TextArea label="Text" name="value" defaultValue={entry?.value} maxLength={8000} autoFocus={Boolean(entry)} />
    </Form>
  );
}
