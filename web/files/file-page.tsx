import { useSearch } from "@tanstack/react-router";
import { Download, ExternalLink, Pencil } from "lucide-react";
import { useList, useRead, write } from "../api/operations.ts";
import { ItemActions, ItemFacts, ItemForm } from "../items/parts.ts";
import { Button, ButtonAnchor, ButtonLink } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";
import { ShowMore } from "../ui/list.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page, Section } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { plural } from "../ui/words.ts";
import { contentPath, isPicture, type StoredFile, sizeInWords } from "./facts.tsx";
import { file as kind } from "./index.ts";
import { GetLinks } from "./links.tsx";

type Shown = { file: StoredFile };

export default function FilePage({ id }: { id: string }) {
  const read = useRead("GET /files/:id", { id }, { changedBy: ["file", "collection"] });
  return (
    <Page
      title={read.data?.name ?? "File"}
      parent={kind}
      actions={read.data && <ItemActions kind={kind} item={read.data} />}
    >
      <Loaded query={read}>
        {(file) => (
          <div className="mx-auto max-w-3xl space-y-6">
            <Summary file={file} />
            {file.public_url && <PublicLink file={file} url={file.public_url} />}
            <Preview file={file} />
            {file.text_status === "searchable" && <FileText file={file} />}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

const Summary = ({ file }: Shown) => (
  <div className="space-y-3">
    <div className="flex flex-wrap gap-2">
      <ButtonAnchor look="primary" icon={Download} href={`${contentPath(file)}?download`} download>
        Download
      </ButtonAnchor>
      {file.mime_type === "application/pdf" && (
        <ButtonAnchor icon={ExternalLink} href={contentPath(file)} target="_blank">
          Open
        </ButtonAnchor>
      )}
      {file.can_manage && <GetLinks files={[file]} />}
      {file.can_edit && <Edit file={file} />}
    </div>
    <div>
      <ItemFacts item={file}>
        <span>{sizeInWords(file.size)}</span>
        {file.pages !== undefined && <span>{plural(file.pages, "page")}</span>}
        {file.tags.length > 0 && <span>{file.tags.map((tag) => `#${tag}`).join(" ")}</span>}
      </ItemFacts>
    </div>
    {file.text_status === "reading" && <Notice>Its text is being read, and will be searchable shortly.</Notice>}
    {file.text_status === "unreadable" && <Notice tone="warn">Not searchable. {file.text_note}</Notice>}
    {file.text_status !== "unreadable" && file.text_note && !isPicture(file) && <Notice>{file.text_note}</Notice>}
  </div>
);

function Edit({ file }: Shown) {
  function save({ text }: Values, version: number) {
    const tags = text("tags")
      .split(",")
      .filter((tag) => tag.trim());
    return write("PATCH /files/:id", { id: file.id, version, filename: text("filename"), tags });
  }
  return (
    <Dialog title="Name and tags" trigger={<Button icon={Pencil} label="Change the name and tags" />}>
      {(close) => (
        <ItemForm
          item={file}
          submit="Save"
          onCancel={close}
          action={(values, version) => save(values, version).then(close)}
        >
          {(from) => (
            <>
              <TextField label="Name" name="filename" defaultValue={from.name} maxLength={300} required autoFocus />
              <TextField
                label="Tags"
                name="tags"
                hint="With commas between them."
                defaultValue={from.tags.join(", ")}
              />
            </>
          )}
        </ItemForm>
      )}
    </Dialog>
  );
}

function PublicLink({ file, url }: Shown & { url: string }) {
  const unpublish = () => write("POST /files/unshare", { ids: [file.id], only_public: true });
  return (
    <Section title="Public link" aside={file.can_manage && <Button action={unpublish}>Unpublish</Button>}>
      <CodeBlock label="the public link">{url}</CodeBlock>
    </Section>
  );
}

function Preview({ file }: Shown) {
  const src = contentPath(file);
  if (isPicture(file)) return <img src={src} alt={file.name} className="card mx-auto max-h-[70dvh] max-w-full" />;
  if (!/^(audio|video)\//.test(file.mime_type)) return null;
  const Player = file.mime_type.startsWith("audio") ? "audio" : "video";
  return <Player src={src} controls preload="metadata" className="max-h-[70dvh] w-full rounded-xl" />;
}

/** From the passage that a search led to, if one did. */
function FileText({ file: { id, pages } }: Shown) {
  const search: { part?: unknown } = useSearch({ strict: false });
  const part = Number(search.part) || 1;
  const list = useList(
    "GET /files/:id",
    { id, part },
    {
      rows: ({ text = "" }) => [text],
      next: ({ next_part }) => next_part !== undefined && { part: next_part },
      changedBy: [],
    },
  );
  return (
    <Section title="Text" aside={part > 1 && <ButtonLink to={`/files/${id}`}>From the start</ButtonLink>}>
      <Loaded query={list}>
        {(texts) => (
          <div
            className={`card p-4 whitespace-pre-wrap wrap-anywhere md:p-5 ${pages ? "" : "font-mono text-[12.5px]"}`}
          >
            {texts.join(pages ? "\n\n" : "")}
          </div>
        )}
      </Loaded>
      <ShowMore list={list} />
    </Section>
  );
}
