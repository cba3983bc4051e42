import { Library, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useRead, write } from "../api/operations.ts";
import { Option, Options } from "../ui/menu.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { inBatches } from "./batches.ts";
import { isNamed, NoOptions, Searchable, useCollections } from "./collection-picker.tsx";

export const file = (ids: string[], collection: string) =>
  inBatches(ids, (some) => write("POST /collections/add", { collection, ids: some }));

export async function unfile(ids: string[], { id: collection, name }: { id: string; name: string }): Promise<void> {
  await inBatches(ids, (some) => write("POST /collections/remove", { collection, ids: some }));
  toast(`Removed from ${name}.`, () => file(ids, collection));
}

/** Files items in a collection, which is made if its name is new. For one item it also takes it out again. */
export const FileInto = ({ ids, trigger }: { ids: string[]; trigger: ReactNode }) => (
  <Searchable trigger={trigger} label="Find or make a collection">
    {(text, close) => <Targets ids={ids} text={text} close={close} />}
  </Searchable>
);

function Targets({ ids, text, close }: { ids: string[]; text: string; close(): void }) {
  const collections = useCollections();
  const holders = useRead("GET /collections", { holding: ids[0], limit: 200 }, { enabled: ids.length === 1 });
  const holding = holders.data?.collections.map(({ id }) => id) ?? [];
  const isNew = text !== "" && !collections.some(({ name }) => name.toLowerCase() === text.toLowerCase());

  function choose(target: { id: string; name: string }) {
    close();
    const add = () => file(ids, target.id).then(() => toast(`Added to ${target.name}.`));
    (holding.includes(target.id) ? unfile(ids, target) : add()).catch(toastError);
  }
  return (
    <Options
      aria-label="Collections"
      selectionMode="multiple"
      escapeKeyBehavior="none"
      selectedKeys={holding}
      renderEmptyState={() => <NoOptions>Type a name to make the first collection.</NoOptions>}
    >
      {collections
        .filter(({ name }) => isNamed(name, text))
        .map((each) => (
          <Option
            key={each.id}
            id={each.id}
            label={each.name}
            icon={Library}
            aside={each.count}
            onAction={() => choose(each)}
          />
        ))}
      {isNew && (
        <Option id="new" label={`Make “${text}”`} icon={Plus} onAction={() => choose({ id: text, name: text })} />
      )}
    </Options>
  );
}
