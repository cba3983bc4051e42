import { Trash2, Undo2 } from "lucide-react";
import { useList, write } from "../api/operations.ts";
import type { ItemKind } from "../feature.ts";
import { MemberName } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Facts, List, Row, ShowMore } from "../ui/list.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { toast } from "../ui/toast.tsx";
import { Bar } from "./bar.tsx";
import { inBatches } from "./batches.ts";
import { type Selectable, SelectItem, SelectionContext, useSelection } from "./selection.tsx";

const send = (verb: "archive" | "restore" | "destroy", items: readonly Selectable[]) =>
  inBatches(
    items.map(({ id }) => id),
    (ids) => write(`POST /items/${verb}`, { ids }),
  );

const named = (items: readonly Selectable[]) => (items.length === 1 ? `“${items[0]?.title}”` : `${items.length} items`);

export async function moveToTrash(items: readonly Selectable[]): Promise<void> {
  await send("archive", items);
  toast(`Moved ${named(items)} to the trash.`, () => send("restore", items));
}

const restore = (items: readonly Selectable[]) => send("restore", items).then(() => toast(`Restored ${named(items)}.`));

export function Trash({ kind, q }: { kind: ItemKind; q: string }) {
  const list = useList(
    "GET /items",
    { kind: kind.name, archived: true, q, limit: 50 },
    {
      rows: (page) => page.items,
      next: (page, pages) => page.more && { offset: pages.length * 50 },
      changedBy: [kind.name],
      keepPrevious: true,
    },
  );
  const selection = useSelection(list.data ?? []);
  const { selected } = selection;
  const none = (
    <Empty icon={Trash2} title={q ? "Nothing in the trash matches" : "The trash is empty"}>
      What you delete waits here until you restore it or delete it for good.
    </Empty>
  );
  return (
    <SelectionContext value={selection}>
      <Loaded query={list} empty={none}>
        {(items) => (
          <List>
            {items.map((item) => (
              <Row
                key={item.id}
                lead={<SelectItem item={item} />}
                title={item.title}
                detail={
                  <Facts>
                    <span>
                      Deleted by <MemberName name={item.updated_by} />
                    </span>
                    <Time at={item.updated_at} />
                  </Facts>
                }
              >
                <Button look="quiet" icon={Undo2} label={`Restore ${item.title}`} action={() => restore([item])} />
                <DeleteForGood items={[item]} />
              </Row>
            ))}
          </List>
        )}
      </Loaded>
      <ShowMore list={list} />
      <Bar selection={selection}>
        <Button icon={Undo2} action={() => restore(selected)}>
          Restore
        </Button>
        <DeleteForGood items={selected} />
      </Bar>
    </SelectionContext>
  );
}

const DeleteForGood = ({ items }: { items: readonly Selectable[] }) => (
  <Confirm verb="Delete" what={`${named(items)} for good`} action={() => send("destroy", items)}>
    This cannot be undone.
  </Confirm>
);
