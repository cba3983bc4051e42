import { ClipboardPen, ExternalLink, Plus } from "lucide-react";
import { useState } from "react";
import type { Output } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, ButtonAnchor } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Checkbox, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Facts } from "../ui/list.tsx";
import { Notice } from "../ui/notice.tsx";
import { Scroller } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { countOf, type Table } from "./columns.ts";

type PublicForm = Output<"GET /tables/:id/forms">["forms"][number];

export const Forms = ({ table }: { table: Table }) => (
  <Dialog title="Public forms" isWide trigger={<Button icon={ClipboardPen}>Forms</Button>}>
    {() => <FormList table={table} />}
  </Dialog>
);

function FormList({ table }: { table: Table }) {
  const read = useRead("GET /tables/:id/forms", { id: table.id }, { changedBy: ["form", "table"] });
  const [editing, setEditing] = useState<PublicForm | "new">();
  const done = () => setEditing(undefined);
  return (
    <div className="space-y-4">
      <p className="text-muted">Anyone with a form's link can add a row, without signing in. They can read none.</p>
      <Loaded query={read}>
        {({ forms }) =>
          editing || forms.length === 0 ? (
            <Settings
              table={table}
              form={editing === "new" ? undefined : editing}
              onDone={done}
              canCancel={forms.length > 0}
            />
          ) : (
            <>
              {forms.map((form) => (
                <FormCard key={form.form_id} form={form} onEdit={() => setEditing(form)} />
              ))}
              <Button icon={Plus} onPress={() => setEditing("new")}>
                Another form
              </Button>
            </>
          )
        }
      </Loaded>
    </div>
  );
}

function FormCard({ form, onEdit }: { form: PublicForm; onEdit(): void }) {
  const { table_id: id, form_id, is_open } = form;
  return (
    <section aria-label={form.title} className="space-y-3 rounded-xl border p-4">
      <div>
        <div className="flex items-center gap-2">
          <h3 className="min-w-0 truncate font-semibold">{form.title}</h3>
          <Badge tone={is_open && form.owner_may_write ? "good" : "plain"}>
            {is_open && form.owner_may_write ? "Open" : "Closed"}
          </Badge>
        </div>
        <Facts>
          <span>{form.fields.map(({ column }) => column).join(", ")}</span>
          <span>{countOf(form.submissions, "answer")}</span>
          <span>up to {form.hourly_cap} an hour</span>
        </Facts>
      </div>
      {!form.owner_may_write && (
        <Notice tone="warn">It takes no answers, because {form.owner} may not add rows now.</Notice>
      )}
      <CodeBlock label="the link">{form.url}</CodeBlock>
      <p className="text-[13px] text-muted">Or paste this into an HTML artifact, or any other page:</p>
      <Scroller label="Snippet" className="max-h-28 overflow-y-auto rounded-lg">
        <CodeBlock label="the snippet">{form.snippet}</CodeBlock>
      </Scroller>
      <div className="flex flex-wrap gap-2">
        <ButtonAnchor icon={ExternalLink} href={form.url} target="_blank">
          View
        </ButtonAnchor>
        <Button onPress={onEdit}>Edit</Button>
        <Button action={() => write("PATCH /tables/:id/forms/:form_id", { id, form_id, is_open: !is_open })}>
          {is_open ? "Stop taking answers" : "Take answers again"}
        </Button>
        <Confirm
          verb="Delete"
          what="this form"
          action={() => write("DELETE /tables/:id/forms/:form_id", { id, form_id })}
        >
          Its link and every copy of its snippet stop working. The rows that it added stay.
        </Confirm>
      </div>
    </section>
  );
}

type SettingsProps = { table: Table; form: PublicForm | undefined; canCancel: boolean; onDone(): void };

function Settings({ table: { id, name, columns }, form, canCancel, onDone }: SettingsProps) {
  async function save({ text, ticked }: Values) {
    const [asked, required] = [ticked("asked"), ticked("required")];
    const fields = columns
      .filter((column) => asked.includes(column.name))
      .map((column) => ({ column: column.name, required: required.includes(column.name) }));
    if (fields.length === 0) throw new Error("Tick at least one column to ask for.");
    const settings = { id, fields, title: text("title"), hourly_cap: Number(text("hourly_cap")) };
    await (form
      ? write("PATCH /tables/:id/forms/:form_id", { ...settings, form_id: form.form_id })
      : write("POST /tables/:id/forms", settings));
    onDone();
  }
  return (
    <Form submit={form ? "Save" : "Make the form"} action={save} onCancel={canCancel ? onDone : undefined}>
      <div className="grid gap-4 sm:grid-cols-[1fr_12rem]">
        <TextField label="Title" name="title" defaultValue={form?.title ?? name} maxLength={300} required />
        <TextField
          label="Most answers an hour"
          name="hourly_cap"
          type="number"
          min={1}
          max={10_000}
          defaultValue={form?.hourly_cap ?? 60}
          required
        />
      </div>
      <fieldset>
        <legend className="mb-1.5 text-[13px] font-medium">Ask for</legend>
        <div className="divide-y rounded-lg border">
          {columns.map(({ name: column }) => {
            const field = form?.fields.find((each) => each.column === column);
            return (
              <div key={column} className="group flex items-center justify-between gap-4 px-3 py-1">
                <Checkbox name="asked" value={column} defaultChecked={field !== undefined}>
                  {column}
                </Checkbox>
                <span className="invisible text-muted group-has-[[name=asked]:checked]:visible">
                  <Checkbox
                    name="required"
                    value={column}
                    aria-label={`${column} is required`}
                    defaultChecked={field?.required}
                  >
                    Required
                  </Checkbox>
                </span>
              </div>
            );
          })}
        </div>
      </fieldset>
    </Form>
  );
}
