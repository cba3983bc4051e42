import { useNavigate } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { useState } from "react";
import {
  extensionOf,
  type Format,
  familyOf,
  formatsFor,
  JOB_OPERATIONS,
  type JobOperation,
  type JobOption,
  OFFERS,
} from "../../src/kernel/worker-jobs/catalogue.ts";
import { useRead, write } from "../api/operations.ts";
import type { StoredFile } from "../files/facts.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Select, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { useSettled } from "../ui/settled.ts";
import { Loaded } from "../ui/states.tsx";
import { JOBS } from "./index.ts";
import { verbOf } from "./parts.tsx";

const LABELS: Record<JobOption, string> = {
  start_seconds: "From (seconds)",
  end_seconds: "To (seconds)",
  at_seconds: "At (seconds)",
  width: "Width (pixels)",
};

export const NewJob = () => (
  <Dialog
    title="New job"
    trigger={
      <Button look="primary" icon={Plus}>
        New job
      </Button>
    }
  >
    {(close) => <FileSearch onCancel={close} />}
  </Dialog>
);

function FileSearch({ onCancel }: { onCancel(): void }) {
  const [typed, setTyped] = useState("");
  const input = { q: useSettled(typed, 300), limit: 200 };
  const read = useRead("GET /files", input, { changedBy: ["file"], keepPrevious: true });
  return (
    <div className="space-y-4">
      <TextField label="Search by name" type="search" value={typed} onChange={({ target }) => setTyped(target.value)} />
      <Loaded query={read}>
        {({ files }) => {
          const [first, ...rest] = files.filter(({ name }) => familyOf(extensionOf(name)));
          return first ? (
            <JobForm files={[first, ...rest]} onCancel={onCancel} />
          ) : (
            <Notice action={<ButtonLink to="/files">Files</ButtonLink>}>
              No document, video or sound was found. Upload one first.
            </Notice>
          );
        }}
      </Loaded>
    </div>
  );
}

function JobForm({ files, onCancel }: { files: [StoredFile, ...StoredFile[]]; onCancel(): void }) {
  const navigate = useNavigate();
  const [fileId, setFileId] = useState("");
  const [chosen, setChosen] = useState("");
  const file = files.find(({ id }) => id === fileId) ?? files[0];
  const source = extensionOf(file.name);
  const operations = JOB_OPERATIONS.filter((each) => formatsFor(each, source).length > 0);
  const operation = operations.find((each) => each === chosen) ?? (operations[0] as JobOperation);
  const options = OFFERS[operation].options.filter((option) => option !== "width" || familyOf(source) === "video");

  async function create({ text }: Values) {
    const numbers = Object.fromEntries(options.filter(text).map((option) => [option, Number(text(option))]));
    const format = text("format") as Format;
    const { job } = await write("POST /agent-jobs", { operation, file: file.id, format, ...numbers });
    await navigate({ to: `${JOBS.to}/${job.id}` });
  }
  return (
    <Form submit="Start" action={create} onCancel={onCancel}>
      <Select
        label="File"
        options={files.map(({ id, name }) => [id, name] as const)}
        value={file.id}
        onChange={({ target }) => setFileId(target.value)}
      />
      <div className="grid grid-cols-2 gap-4">
        <Select
          label="Operation"
          options={operations.map((each) => [each, verbOf(each)] as const)}
          value={operation}
          onChange={({ target }) => setChosen(target.value)}
        />
        <Select key={operation + source} label="Format" name="format" options={formatsFor(operation, source)} />
        {options.map((option) => (
          <TextField key={option} label={LABELS[option]} name={option} type="number" min={0} step="any" />
        ))}
      </div>
    </Form>
  );
}
