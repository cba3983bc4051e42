import { Link } from "@tanstack/react-router";
import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "../api/operations.ts";
import type { ItemKind } from "../feature.ts";
import { NoOptions, Searchable } from "../items/collection-picker.tsx";
import { file, unfile } from "../items/filing.tsx";
import { pathOf } from "../items/kind.ts";
import { VisibilityBadge } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { Row } from "../ui/list.tsx";
import { Option, Options } from "../ui/menu.tsx";
import { useSettled } from "../ui/settled.ts";
import { Loaded } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import type { Collection } from "./parts.tsx";

const SHOWN = 6;

interface Place {
  kind: ItemKind;
  within: Collection;
}

/** The latest of one kind in a collection. The kind's own page has the rest. */
export function KindCard({ kind, within }: Place) {
  const { name, label, icon: Icon } = kind;
  const count = within.counts[name] ?? 0;
  const read = useRead(
    "GET /items",
    { kind: name, collection: within.id, limit: SHOWN },
    { changedBy: [name, "collection"] },
  );
  return (
    <section aria-label={label} className="card min-w-0 overflow-clip">
      <div className="flex items-center gap-2.5 border-b py-2 pr-4 pl-4">
        <Icon className="text-muted" />
        <h2 className="font-semibold">{label}</h2>
        <span className="flex-1 text-[13px] text-muted tabular-nums">{count}</span>
        <AddItems
          kind={kind}
          within={within}
          trigger={<Button look="quiet" icon={Plus} label={`Add from ${label}`} />}
        />
      </div>
      <div className="*:[[role=status]]:p-4">
        <Loaded query={read}>
          {({ items }) => (
            <ul className="divide-y *:py-2">
              {items.map(({ id, title, visibility }) => (
                <Row key={id} title={title} to={pathOf(kind, id)}>
                  {visibility !== within.visibility && <VisibilityBadge visibility={visibility} />}
                  <Button
                    look="quiet"
                    icon={X}
                    label={`Remove ${title} from the collection`}
                    action={() => unfile([id], within)}
                  />
                </Row>
              ))}
            </ul>
          )}
        </Loaded>
      </div>
      {count > SHOWN && (
        <Link
          to={kind.to}
          search={{ collection: within.id }}
          className="block border-t px-4 py-2.5 text-[13px] font-medium text-link hover:bg-wash/50"
        >
          Show all {count}
        </Link>
      )}
    </section>
  );
}

export const AddItems = ({ trigger, ...place }: Place & { trigger: ReactNode }) => (
  <Searchable trigger={trigger} label={`Find in ${place.kind.label}`}>
    {(text) => <Candidates {...place} text={text} />}
  </Searchable>
);

function Candidates({ kind, within, text }: Place & { text: string }) {
  const q = useSettled(text);
  const options = { changedBy: [kind.name, "collection"], keepPrevious: true };
  const found = useRead("GET /items", { kind: kind.name, q }, options).data?.items;
  const filed = useRead("GET /items", { kind: kind.name, q, collection: within.id }, options).data?.items.map(
    ({ id }) => id,
  );
  const toggle = (id: string) => (filed?.includes(id) ? unfile([id], within) : file([id], within.id)).catch(toastError);
  return (
    <Options
      aria-label={kind.label}
      selectionMode="multiple"
      escapeKeyBehavior="none"
      selectedKeys={filed ?? []}
      renderEmptyState={() => found && <NoOptions>{q ? "Nothing matches." : "There are none yet."}</NoOptions>}
    >
      {found?.map(({ id, title }) => (
        <Option key={id} id={id} label={title} icon={kind.icon} onAction={() => toggle(id)} />
      ))}
    </Options>
  );
}
