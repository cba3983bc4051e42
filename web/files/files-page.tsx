import { Globe } from "lucide-react";
import { useRead } from "../api/operations.ts";
import { ItemRow, ItemsPage, useItems } from "../items/parts.ts";
import { Badge } from "../ui/badge.tsx";
import { List } from "../ui/list.tsx";
import { plural } from "../ui/words.ts";
import { FileIcon, type StoredFile, sizeInWords } from "./facts.tsx";
import { file as kind } from "./index.ts";
import { GetLinks } from "./links.tsx";
import { SearchInside } from "./passages.tsx";
import { enqueue } from "./queue.ts";
import { UploadButton, Uploads } from "./uploads.tsx";

export default function FilesPage() {
  const items = useItems(kind, "GET /files", {}, { rows: (page) => page.files });
  const maxBytes = useRead("GET /files", { limit: 1 }, { changedBy: [] }).data?.max_upload_bytes;
  const actions = (
    <>
      <SearchInside />
      <UploadButton onFiles={(files) => enqueue(files, items.filter.collections, maxBytes)} />
    </>
  );
  return (
    <ItemsPage
      items={items}
      actions={actions}
      about="Upload, drop or paste files here. Agents can search what is in PDFs and text files, and cite the page."
      above={<Uploads />}
      bulk={(selected) => <GetLinks files={selected} />}
    >
      {(files) => (
        <List>
          {files.map((file) => (
            <FileRow key={file.id} file={file} />
          ))}
        </List>
      )}
    </ItemsPage>
  );
}

function FileRow({ file }: { file: StoredFile }) {
  const facts = (
    <>
      <span>{sizeInWords(file.size)}</span>
      {file.pages !== undefined && <span>{plural(file.pages, "page")}</span>}
      {file.text_status === "reading" && <span>Reading its text…</span>}
    </>
  );
  const detail = file.text_status === "unreadable" && (
    <span className="text-warn">Not searchable. {file.text_note}</span>
  );
  return (
    <ItemRow item={file} to={`/files/${file.id}`} lead={<FileIcon file={file} />} facts={facts} detail={detail}>
      {file.public_url && (
        <Badge tone="warn" icon={Globe}>
          <span className="max-sm:sr-only">Public link</span>
        </Badge>
      )}
    </ItemRow>
  );
}
