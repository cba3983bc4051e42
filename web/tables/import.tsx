import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { FileTrigger } from "react-aria-components";
import { refreshAll } from "../api/cache.ts";
import { call, type Input } from "../api/client.ts";
import { upload } from "../api/upload.ts";
import { VisibilityField, visibilityIn } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { DialogWindow } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { inWords } from "../ui/words.ts";
import { countOf } from "./columns.ts";
import { ImportOptions, type Options, type Preview, PreviewTable, Questions } from "./import-preview.tsx";

/** As long as the server gives one file. */
const PATIENCE_MS = 30 * 60_000;

/** The server names an option as a script would send it. */
const forPeople = (text: string) => text.replace(/\b(header|last)_row\b/g, (option) => `“${inWords(option)}”`);

interface ImportProps {
  collections: string[];
  onImported(table: { id: string }): unknown;
}

export function ImportButton(props: ImportProps) {
  const [file, setFile] = useState<File>();
  return (
    <>
      <FileTrigger
        acceptedFileTypes={[".csv", ".tsv", ".txt", ".xlsx", ".xlsm"]}
        onSelect={(files) => setFile(files?.[0])}
      >
        <Button icon={Upload} label="Import">
          <span className="max-sm:hidden">Import</span>
        </Button>
      </FileTrigger>
      {file && (
        <DialogWindow title={`Import ${file.name}`} isWide onClose={() => setFile(undefined)}>
          {(close) => <Import {...props} file={file} onCancel={close} />}
        </DialogWindow>
      )}
    </>
  );
}

/** Reads the file again whenever the options change. Once a preview has succeeded, the server keeps the upload. */
function usePreview(file: File, options: Options) {
  const [preview, setPreview] = useState<Preview>();
  const [share, setShare] = useState(0);
  const uploadId = useRef<string>(undefined);
  const { mutate, error, isPending } = useMutation({
    mutationFn: ({ input, signal }: { input: Options; signal: AbortSignal }) =>
      uploadId.current
        ? call("POST /tables/import/preview", { ...input, upload_id: uploadId.current }, signal, PATIENCE_MS)
        : upload("POST /tables/import/preview", file, input, { signal, onProgress: setShare }),
  });
  useEffect(() => {
    const done = new AbortController();
    function onSuccess(found: Preview) {
      uploadId.current = found.upload_id;
      setPreview(found);
    }
    mutate({ input: options, signal: done.signal }, { onSuccess });
    return () => done.abort();
  }, [options, mutate]);
  const progress = share < 1 ? `Uploading, ${Math.round(share * 100)}%` : "Reading every row…";
  return { preview, error, progress: isPending && progress };
}

function Import({ file, collections, onImported, onCancel }: ImportProps & { file: File; onCancel(): void }) {
  const [options, setOptions] = useState<Options>({});
  const { preview, error, progress } = usePreview(file, options);
  const change = (changed: Options) => setOptions({ ...options, ...changed });
  // Closing the dialog hangs up, and the server then abandons the import.
  const importing = useRef<AbortController>(undefined);
  useEffect(() => () => importing.current?.abort(), []);

  async function start(values: Values) {
    if (preview?.questions.length) throw new Error("Choose how to read the values in question first.");
    importing.current = new AbortController();
    const details = { name: values.text("name"), visibility: visibilityIn(values), collections };
    const input: Input<"POST /tables/import"> = { ...options, ...details, upload_id: preview?.upload_id };
    const table = await call("POST /tables/import", input, importing.current.signal, PATIENCE_MS);
    void refreshAll();
    await onImported(table);
  }

  return (
    <div className="space-y-4">
      {progress && <Notice>{progress}</Notice>}
      {error && <Notice tone="bad">{forPeople(error.message)}</Notice>}
      {preview && <Questions preview={preview} onChange={change} />}
      {preview && <PreviewTable preview={preview} types={options.types} onChange={change} />}
      {preview?.notes.map((note) => (
        <Notice key={note}>{forPeople(note)}</Notice>
      ))}
      <ImportOptions preview={preview} options={options} isOpen={error !== null} onChange={change} />
      {preview && (
        <Form submit={`Import ${countOf(preview.row_count, "row")}`} action={start} onCancel={onCancel}>
          <div className="grid gap-4 sm:grid-cols-2">
            <TextField label="Name" name="name" defaultValue={preview.name} maxLength={300} required />
            <VisibilityField />
          </div>
        </Form>
      )}
    </div>
  );
}
