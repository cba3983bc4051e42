import { Copy, Link2 } from "lucide-react";
import { useState } from "react";
import type { Output } from "../api/client.ts";
import { write } from "../api/operations.ts";
import { inBatches } from "../items/batches.ts";
import { Button } from "../ui/button.tsx";
import { CodeBlock, copyText } from "../ui/code-block.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Select } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { toast } from "../ui/toast.tsx";
import { plural } from "../ui/words.ts";
import type { StoredFile } from "./facts.tsx";

type Link = Output<"POST /files/share">["links"][number];

const LIFETIMES = [
  ["hour", "For an hour"],
  ["day", "For a day"],
  ["week", "For a week"],
  ["forever", "Until it is taken back (public)"],
] as const;

export const GetLinks = ({ files }: { files: StoredFile[] }) => (
  <Dialog
    title={files.length === 1 ? `Link to ${files[0]?.name}` : `Links to ${plural(files.length, "file")}`}
    trigger={
      <Button icon={Link2} isDisabled={!files.every(({ can_manage }) => can_manage)}>
        {files.length === 1 ? "Get a link" : "Get links"}
      </Button>
    }
  >
    {(close) => <Linking ids={files.map(({ id }) => id)} close={close} />}
  </Dialog>
);

function Linking({ ids, close }: { ids: string[]; close(): void }) {
  const [links, setLinks] = useState<Link[]>();
  async function make({ text }: Values) {
    const lasts = LIFETIMES.find(([value]) => value === text("lasts"))?.[0];
    const made: Link[] = [];
    await inBatches(ids, async (some) => made.push(...(await write("POST /files/share", { ids: some, lasts })).links));
    setLinks(made);
  }
  async function takeBack() {
    await inBatches(ids, (some) => write("POST /files/unshare", { ids: some }));
    toast("Earlier links no longer work.");
    close();
  }

  if (links) return <Links links={links} />;
  const beside = (
    <Button look="danger" action={takeBack}>
      Take back earlier links
    </Button>
  );
  return (
    <Form submit={ids.length === 1 ? "Make the link" : "Make the links"} action={make} beside={beside}>
      <Select
        label="Works"
        name="lasts"
        defaultValue="week"
        options={LIFETIMES}
        hint="Anyone who has a link can download its file, without signing in."
      />
    </Form>
  );
}

function Links({ links }: { links: Link[] }) {
  const until = links[0]?.expires_at;
  const copyAll = () => copyText(links.map(({ url }) => url).join("\n")).then(() => toast("Copied."));
  return (
    <div className="space-y-4">
      <div className="flex items-center justify-between gap-3">
        <p role="status" className="text-muted">
          Valid until{" "}
          {until ? new Date(until).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "taken back"}.
        </p>
        {links.length > 1 && (
          <Button look="primary" icon={Copy} action={copyAll}>
            Copy all
          </Button>
        )}
      </div>
      {links.map(({ id, name, url }) => (
        <div key={id} className="space-y-1.5">
          <p className="truncate text-[13px] font-medium">{name}</p>
          <CodeBlock label={`the link to ${name}`}>{url}</CodeBlock>
        </div>
      ))}
    </div>
  );
}
