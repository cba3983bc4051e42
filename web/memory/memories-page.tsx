import { Pin, PinOff } from "lucide-react";
import { useState } from "react";
import { useRead, write } from "../api/operations.ts";
import { ItemRow, ItemsPage, NewItem, useItems } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { Select } from "../ui/fields.tsx";
import { List } from "../ui/list.tsx";
import { Section } from "../ui/page.tsx";
import { type Memory, MemoryFields, memoryIn } from "./fields.tsx";
import { memory } from "./index.ts";

export default function MemoriesPage() {
  const [category, setCategory] = useState("");
  const items = useItems(memory, "GET /memories", { category }, { rows: (page) => page.memories });
  const used = useRead("GET /memories", { limit: 1 }, { changedBy: ["memory"] }).data?.categories ?? [];
  const options = [["", "All categories"] as const, ...new Set([...used, category].filter(Boolean))];
  return (
    <ItemsPage
      items={items}
      about="Lasting facts and preferences, for whatever works with your personal key. They are shown to nobody else, not even an administrator."
      actions={
        <NewItem kind={memory} action={(values) => write("POST /memories", memoryIn(values))}>
          <MemoryFields />
        </NewItem>
      }
      isFiltered={category !== ""}
      filters={
        <Select
          label="Category"
          hideLabel
          options={options}
          value={category}
          onChange={({ target }) => setCategory(target.value)}
        />
      }
    >
      {(rows) => (
        <>
          <Memories title="Pinned" rows={rows.filter(({ pinned }) => pinned)} />
          <Memories title="Latest" rows={rows.filter(({ pinned }) => !pinned)} />
        </>
      )}
    </ItemsPage>
  );
}

const Memories = ({ title, rows }: { title: string; rows: Memory[] }) =>
  rows.length > 0 && (
    <Section title={title}>
      <List>
        {rows.map((row) => (
          <ItemRow
            key={row.id}
            item={row}
            to={`/memory/${row.id}`}
            facts={
              <>
                <span>{row.category}</span>
                {row.key && <span className="font-mono text-xs">{row.key}</span>}
              </>
            }
          >
            <Button
              look="quiet"
              icon={row.pinned ? PinOff : Pin}
              label={`${row.pinned ? "Unpin" : "Pin"} ${row.title}`}
              action={() => write("PATCH /memories/:id", { id: row.id, pinned: !row.pinned })}
            />
          </ItemRow>
        ))}
      </List>
    </Section>
  );
