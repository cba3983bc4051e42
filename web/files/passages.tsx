import { TextSearch } from "lucide-react";
import { useState } from "react";
import { useRead } from "../api/operations.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { CoverLink, List } from "../ui/list.tsx";
import { Notice } from "../ui/notice.tsx";
import { useSettled } from "../ui/settled.ts";
import { Loaded } from "../ui/states.tsx";

const LEAD_CHARS = 100;

export const SearchInside = () => (
  <Dialog
    title="Search inside files"
    isWide
    trigger={
      <Button icon={TextSearch} label="Search inside files">
        <span className="max-md:hidden">Search inside</span>
      </Button>
    }
  >
    {() => <Passages />}
  </Dialog>
);

/** The passage from just before the first word of the query that it holds, with those words marked. */
function Excerpt({ text, query }: { text: string; query: string }) {
  const words = query
    .match(/[\p{L}\p{N}]{4,}|\P{ASCII}{2,}/gu)
    ?.map((word) => word.replace(/[^\p{L}\p{N}]|s$/gu, ""))
    .filter(Boolean);
  if (!words?.length) return text;
  const pattern = new RegExp(`(${words.join("|")})`, "iu");
  const first = text.search(pattern);
  const shown = first > LEAD_CHARS ? `…${text.slice(first - LEAD_CHARS).replace(/^\S{0,20}\s/, "")}` : text;
  return shown.split(pattern).map((piece, at) =>
    at % 2 === 0 ? (
      piece
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the pieces never move
      <mark key={at} className="rounded-sm bg-amber/20 text-ink">
        {piece}
      </mark>
    ),
  );
}

function Passages() {
  const [text, setText] = useState("");
  const query = useSettled(text.trim());
  const read = useRead(
    "GET /documents/search",
    { query, limit: 10 },
    { enabled: query !== "", keepPrevious: true, changedBy: ["file"] },
  );
  return (
    <div className="space-y-4">
      <TextField
        type="search"
        label="Words or a question"
        hint="Finds passages in PDFs, text files and notes, as agents do."
        autoFocus
        maxLength={1000}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      {query !== "" && (
        <Loaded query={read}>
          {({ passages, warning }) => (
            <>
              {warning && <Notice tone="warn">{warning}</Notice>}
              {passages.length === 0 && <Notice>No passage matches.</Notice>}
              <List>
                {passages.map(({ file_id, name, page, part, text: passage }) => (
                  <li key={`${file_id} ${part}`} className="relative space-y-1 px-4 py-3 hover:bg-wash/50">
                    <div className="font-medium">
                      <CoverLink to={`/files/${file_id}?part=${part}`}>
                        {page ? `${name}, page ${page}` : name}
                      </CoverLink>
                    </div>
                    <p className="line-clamp-3 text-[13px] text-muted">
                      <Excerpt text={passage} query={query} />
                    </p>
                  </li>
                ))}
              </List>
            </>
          )}
        </Loaded>
      )}
    </div>
  );
}
