import { ChevronLeft, Library, ListX, SearchX, Trash2, Users } from "lucide-react";
import type { ReactNode } from "react";
import type { ItemKind } from "../feature.ts";
import { Button } from "../ui/button.tsx";
import { TextField } from "../ui/fields.tsx";
import { ShowMore } from "../ui/list.tsx";
import { PageHeader, Scroller } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Bar } from "./bar.tsx";
import { CollectionPicker, PickedCollections, useCollections } from "./collection-picker.tsx";
import { FileInto, unfile } from "./filing.tsx";
import type { Item } from "./kind.ts";
import { SelectionContext, useSelection } from "./selection.tsx";
import { moveToTrash, Trash } from "./trash.tsx";
import type { Items } from "./use-items.ts";
import { VisibilityMenu } from "./visibility.tsx";

type Shown = Omit<Item, "collections">;

interface ItemsPageProps<Row extends Shown> {
  items: Items<Row>;
  /** For a list that has no entry in the navigation. */
  parent?: { label: string; to: string };
  /** In the header: the button that makes one. */
  actions?: ReactNode;
  /** What this kind is for, shown while there is none. */
  about: string;
  /** The page's own controls, beside the filter. Say `isFiltered` while they hide something. */
  filters?: ReactNode;
  isFiltered?: boolean;
  /** Between the filter and the list, also when that is empty. */
  above?: ReactNode;
  /** Lets the picker hold several collections. */
  isMultiple?: boolean;
  /** Uses the whole width, for lanes or a calendar. */
  isWide?: boolean;
  /** Further buttons for the bulk bar. */
  bulk?(selected: Row[]): ReactNode;
  children(rows: Row[]): ReactNode;
}

/** The page of one kind: its filter, its list in every state, the bulk bar and the trash. */
export function ItemsPage<Row extends Shown>(props: ItemsPageProps<Row>) {
  const { kind, filter, list } = props.items;
  const { inTrash, collections } = filter;
  const selection = useSelection(list.data ?? []);
  const isFiltered = props.isFiltered || filter.text !== "" || collections.length > 0 || list.isPlaceholderData;
  const picking = { picked: collections, onChange: filter.setCollections };
  const title = inTrash ? `${kind.label}: trash` : kind.label;
  const actions = inTrash ? (
    <Button icon={ChevronLeft} onPress={() => filter.setInTrash(false)}>
      Leave the trash
    </Button>
  ) : (
    <>
      <Button look="quiet" icon={Trash2} label="Open the trash" onPress={() => filter.setInTrash(true)} />
      {props.actions}
    </>
  );
  const none = isFiltered ? (
    <Empty icon={SearchX} title="Nothing matches">
      Try fewer words, or another filter.
    </Empty>
  ) : (
    <Empty icon={kind.icon} title={`No ${kind.plural ?? kind.label.toLowerCase()} yet`}>
      {props.about}
    </Empty>
  );

  return (
    <>
      <PageHeader title={title} parent={props.parent} actions={actions} />
      <Scroller label={title} className="flex-1 overflow-y-auto">
        <div className={`mx-auto flex min-h-full flex-col gap-4 p-4 md:p-6 ${props.isWide ? "" : "max-w-5xl"}`}>
          {(inTrash || isFiltered || Boolean(list.data?.length)) && (
            <div className="flex flex-wrap items-center gap-2 [&>button]:min-h-9">
              <div className="min-w-36 flex-1 md:max-w-72">
                <TextField
                  type="search"
                  label="Filter"
                  hideLabel
                  placeholder="Filter…"
                  maxLength={300}
                  value={filter.text}
                  onChange={({ target }) => filter.setText(target.value)}
                />
              </div>
              {!inTrash && !kind.isNeverFiled && (
                <CollectionPicker {...picking} kind={kind.name} isMultiple={props.isMultiple} />
              )}
              {!inTrash && props.filters}
              {!inTrash && collections.length > 0 && <PickedCollections {...picking} />}
            </div>
          )}
          {inTrash ? (
            <Trash kind={kind} q={filter.q} />
          ) : (
            <SelectionContext value={selection}>
              {props.above}
              <Loaded query={list} empty={none}>
                {props.children}
              </Loaded>
              <ShowMore list={list} />
              <Bar selection={selection}>
                {props.bulk?.(selection.selected)}
                <BulkActions kind={kind} selected={selection.selected} picked={collections} />
              </Bar>
            </SelectionContext>
          )}
        </div>
      </Scroller>
    </>
  );
}

function BulkActions({ kind, selected, picked }: { kind: ItemKind; selected: Shown[]; picked: string[] }) {
  const ids = selected.map(({ id }) => id);
  const within = useCollections().find(({ id }) => picked.length === 1 && picked.includes(id));
  const isDisabled = !selected.every(({ can_manage }) => can_manage);
  return (
    <>
      {!kind.isNeverFiled && (
        <FileInto
          ids={ids}
          trigger={
            <Button icon={Library} label="Add to collection">
              <span>
                Add to<span className="max-md:hidden"> collection</span>
              </span>
            </Button>
          }
        />
      )}
      {within && (
        <Button icon={ListX} label={`Remove from ${within.name}`} action={() => unfile(ids, within)}>
          Remove
        </Button>
      )}
      {kind.visibilities?.length !== 1 && (
        <VisibilityMenu
          items={selected}
          options={kind.visibilities}
          trigger={
            <Button icon={Users} isDisabled={isDisabled}>
              Share
            </Button>
          }
        />
      )}
      <Button look="danger" icon={Trash2} isDisabled={isDisabled} action={() => moveToTrash(selected)}>
        Delete
      </Button>
    </>
  );
}
