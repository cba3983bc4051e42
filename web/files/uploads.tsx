import { RotateCw, Upload, X } from "lucide-react";
import { useEffect, useState } from "react";
import { FileTrigger, ProgressBar } from "react-aria-components";
import { Button } from "../ui/button.tsx";
import { List } from "../ui/list.tsx";
import { Meter } from "../ui/meter.tsx";
import { sizeInWords } from "./facts.tsx";
import { dismiss, type Sending, send, useQueue } from "./queue.ts";

/** Takes files that are picked, dropped anywhere on the page, or pasted. */
export function UploadButton({ onFiles }: { onFiles(files: File[]): void }) {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const done = new AbortController();
    const { signal } = done;
    function hover(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(true);
    }
    function take(event: Event, data: DataTransfer | null) {
      setOver(false);
      if (!data?.files.length) return;
      event.preventDefault();
      onFiles([...data.files]);
    }
    addEventListener("dragover", hover, { signal });
    addEventListener("dragleave", ({ relatedTarget }) => relatedTarget === null && setOver(false), { signal });
    addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
    addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
    return () => done.abort();
  }, [onFiles]);

  return (
    <>
      <FileTrigger allowsMultiple onSelect={(files) => onFiles([...(files ?? [])])}>
        <Button look="primary" icon={Upload}>
          Upload
        </Button>
      </FileTrigger>
      {isOver && (
        <div className="pointer-events-none fixed inset-0 z-40 flex items-center justify-center bg-scrim">
          <p className="card flex items-center gap-2 px-6 py-4 font-medium shadow-float">
            <Upload /> Drop to upload
          </p>
        </div>
      )}
    </>
  );
}

export function Uploads() {
  const queue = useQueue();
  if (queue.length === 0) return null;
  return (
    <section aria-label="Uploads">
      <List>
        {queue.map((sending) => (
          <UploadRow key={sending.key} sending={sending} />
        ))}
      </List>
    </section>
  );
}

function UploadRow({ sending }: { sending: Sending }) {
  const { file, share, failure } = sending;
  return (
    <li className="flex items-center gap-2 py-3 pr-3 pl-4">
      <div className="min-w-0 flex-1 space-y-1.5">
        <div className="flex items-baseline justify-between gap-3">
          <span className="truncate font-medium">{file.name}</span>
          <span className="shrink-0 text-xs text-muted tabular-nums">
            {!failure && `${Math.floor(share * 100)}% of `}
            {sizeInWords(file.size)}
          </span>
        </div>
        {failure ? (
          <p role="alert" className="text-[13px] text-bad">
            {failure.text}
          </p>
        ) : (
          <ProgressBar aria-label={`Uploading ${file.name}`} value={share * 100}>
            <Meter share={share} />
          </ProgressBar>
        )}
      </div>
      {failure?.canRetry && (
        <Button look="quiet" icon={RotateCw} label={`Try ${file.name} again`} onPress={() => send(sending)} />
      )}
      <Button
        look="quiet"
        icon={X}
        label={`${failure ? "Dismiss" : "Cancel"} ${file.name}`}
        onPress={() => dismiss(sending)}
      />
    </li>
  );
}
