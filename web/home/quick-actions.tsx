import { useNavigate } from "@tanstack/react-router";
import { Link2, Upload } from "lucide-react";
import { use } from "react";
import { FileTrigger } from "react-aria-components";
import { useRead, write } from "../api/operations.ts";
import { NewArtifact } from "../artifacts/new-artifact.tsx";
import { NewMessage } from "../bus/mail/new-message.tsx";
import { NewRoom } from "../bus/rooms/new-room.tsx";
import { enqueue } from "../files/queue.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { HiddenAt } from "../ui/navigation.tsx";

function UploadFiles() {
  const navigate = useNavigate();
  const maxBytes = useRead("GET /files", { limit: 1 }, { changedBy: [] }).data?.max_upload_bytes;
  function send(files: FileList | null) {
    enqueue(files ?? [], [], maxBytes);
    void navigate({ to: "/files" });
  }
  return (
    <FileTrigger allowsMultiple onSelect={send}>
      <Button icon={Upload}>Upload</Button>
    </FileTrigger>
  );
}

function SaveLink() {
  const navigate = useNavigate();
  async function save({ text }: Values) {
    await write("POST /links", { url: text("url") });
    await navigate({ to: "/links" });
  }
  return (
    <Dialog title="Save a link" trigger={<Button icon={Link2}>Save a link</Button>}>
      {(close) => (
        <Form submit="Save" onCancel={close} action={save}>
          <TextField label="Address" name="url" inputMode="url" autoCapitalize="none" required autoFocus />
        </Form>
      )}
    </Dialog>
  );
}

export function QuickActions() {
  const hiddenAt = use(HiddenAt);
  return (
    <section aria-label="Quick actions" className="mb-6 flex flex-wrap gap-2">
      {!hiddenAt("/threads") && <NewMessage />}
      {!hiddenAt("/rooms") && <NewRoom look="plain" />}
      {!hiddenAt("/artifacts") && <NewArtifact look="plain" collections={[]} />}
      {!hiddenAt("/files") && <UploadFiles />}
      {!hiddenAt("/links") && <SaveLink />}
    </section>
  );
}
