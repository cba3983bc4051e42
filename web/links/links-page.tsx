import { useMutation } from "@tanstack/react-query";
import { ExternalLink, Plus } from "lucide-react";
import { useState } from "react";
import { write } from "../api/operations.ts";
import { ItemCard, ItemGrid, ItemsPage, useItems } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/fields.tsx";
import { Notice } from "../ui/notice.tsx";
import { link } from "./index.ts";
import { Cover, hostOf, previewNote, SiteIcon } from "./pictures.tsx";

export default function LinksPage() {
  const items = useItems(link, "GET /links", {}, { rows: (page) => page.links });
  return (
    <ItemsPage
      items={items}
      above={<NewLink collections={items.filter.collections} />}
      about="Paste an address above. Its title, description and picture fill in by themselves."
    >
      {(rows) => (
        <ItemGrid>
          {rows.map((row) => (
            <ItemCard
              key={row.id}
              item={row}
              to={`/links/${row.id}`}
              cover={<Cover item={row} />}
              lead={<SiteIcon item={row} />}
              detail={row.notes || row.description || previewNote(row)}
            >
              <a
                href={row.url}
                target="_blank"
                rel="noreferrer"
                title={row.url}
                aria-label={`Open ${hostOf(row)}`}
                className="-m-1 rounded-lg p-2 text-muted hover:bg-wash hover:text-ink"
              >
                <ExternalLink />
              </a>
            </ItemCard>
          ))}
        </ItemGrid>
      )}
    </ItemsPage>
  );
}

function NewLink({ collections }: { collections: string[] }) {
  const [typed, setTyped] = useState("");
  const { mutate, isPending, error } = useMutation({
    mutationFn: (url: string) => write("POST /links", { url, collections }),
    onSuccess: (_saved, url) => setTyped((now) => (now === url ? "" : now)),
  });
  return (
    <form
      className="grid grid-cols-[1fr_auto] gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending) mutate(typed);
      }}
    >
      <TextField
        label="Address"
        hideLabel
        placeholder="Paste a web address"
        inputMode="url"
        autoCapitalize="none"
        spellCheck={false}
        required
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Button type="submit" look="primary" icon={Plus} isPending={isPending}>
        Save link
      </Button>
      {error && (
        <div className="col-span-2">
          <Notice tone="bad">{error.message}</Notice>
        </div>
      )}
    </form>
  );
}
