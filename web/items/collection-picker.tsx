import { ChevronDown, Library, Search, X } from "lucide-react";
import { type PropsWithChildren, type ReactNode, useEffect, useState } from "react";
import { Autocomplete, Dialog, DialogTrigger, Input, TextField } from "react-aria-components";
import { useList } from "../api/operations.ts";
import { Button, type Look } from "../ui/button.tsx";
import { Floating, Option, Options } from "../ui/menu.tsx";
import { choicesOf, labelOf } from "./picking.ts";

/** Every collection, with how many items of a kind (or of any) it holds. */
export function useCollections(kind?: string) {
  const {
    data = [],
    hasNextPage,
    isFetching,
    isError,
    fetchNextPage,
  } = useList(
    "GET /collections",
    { limit: 200 },
    { rows: (page) => page.collections, next: (page, pages) => page.more && { offset: pages.length * 200 } },
  );
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [hasNextPage, isFetching, isError, fetchNextPage]);
  return data.map((row) => ({ ...row, count: kind ? (row.counts[kind] ?? 0) : row.item_count }));
}

export const isNamed = (name: string, text: string) => name.toLowerCase().includes(text.toLowerCase());

interface SearchableProps {
  trigger: ReactNode;
  label: string;
  children(text: string, close: () => void): ReactNode;
}

/** A button that opens a search field over a list of options. */
export const Searchable = ({ trigger, label, children }: SearchableProps) => (
  <DialogTrigger>
    {trigger}
    <Floating>
      <Dialog aria-label={label} className="flex min-h-0 flex-col outline-none">
        {({ close }) => <SearchedList label={label}>{(text) => children(text, close)}</SearchedList>}
      </Dialog>
    </Floating>
  </DialogTrigger>
);

function SearchedList({ label, children }: { label: string; children(text: string): ReactNode }) {
  const [text, setText] = useState("");
  return (
    <Autocomplete inputValue={text} onInputChange={setText}>
      <TextField
        aria-label={label}
        autoFocus
        maxLength={300}
        className="flex items-center gap-2.5 border-b px-4 text-muted"
      >
        <Search />
        <Input placeholder={`${label}…`} className="h-10 w-full text-base text-ink outline-none md:text-sm" />
      </TextField>
      {children(text.trim())}
    </Autocomplete>
  );
}

export const NoOptions = ({ children }: PropsWithChildren) => <p className="p-4 text-center text-muted">{children}</p>;

interface Picking {
  /** Collections' ids. */
  picked: string[];
  onChange(ids: string[]): void;
}

interface PickerProps extends Picking {
  kind?: string;
  isMultiple?: boolean;
  whenNone?: string;
  look?: Look;
  /** Beside each name, in place of its count. */
  asideOf?(collection: ReturnType<typeof useCollections>[number]): ReactNode;
}

/** One button in place of a wall of chips. Without `isMultiple`, a pick replaces the one before. */
export function CollectionPicker({
  picked,
  onChange,
  kind,
  isMultiple,
  whenNone,
  look,
  asideOf = ({ count }) => count,
}: PickerProps) {
  const collections = useCollections(kind);
  const [showsEmpty, setShowsEmpty] = useState(false);
  if (collections.length === 0 && picked.length === 0) return null;
  const trigger = (
    <Button icon={Library} look={look}>
      <span className="max-w-40 truncate">{(picked.length === 0 && whenNone) || labelOf(collections, picked)}</span>
      <ChevronDown className="text-muted" />
    </Button>
  );
  return (
    <Searchable trigger={trigger} label="Find a collection">
      {(text, close) => {
        const named = collections.filter(({ name }) => isNamed(name, text));
        const { shown, hidden } = choicesOf(named, picked, showsEmpty || text !== "");
        return (
          <>
            <Options
              aria-label="Collections"
              selectionMode={isMultiple ? "multiple" : "single"}
              escapeKeyBehavior="none"
              selectedKeys={picked}
              onSelectionChange={(keys) => {
                onChange(keys === "all" ? shown.map(({ id }) => id) : [...keys].map(String));
                if (!isMultiple) close();
              }}
              renderEmptyState={() => (
                <NoOptions>{text ? "No collection matches." : "Nothing is filed yet."}</NoOptions>
              )}
            >
              {shown.map((each) => (
                <Option key={each.id} id={each.id} label={each.name} icon={Library} aside={asideOf(each)} />
              ))}
            </Options>
            {!text && (hidden > 0 || showsEmpty) && (
              <div className="grid border-t p-1.5">
                <Button look="quiet" onPress={() => setShowsEmpty(!showsEmpty)}>
                  {showsEmpty ? "Hide empty" : `Show empty (${hidden})`}
                </Button>
              </div>
            )}
          </>
        );
      }}
    </Searchable>
  );
}

/** What is picked, each with a way to drop it. */
export function PickedCollections({ picked, onChange }: Picking) {
  const collections = useCollections();
  if (picked.length === 0) return null;
  return (
    <ul aria-label="Picked collections" className="flex w-full flex-wrap gap-1.5">
      {picked.map((id) => {
        const name = collections.find((each) => each.id === id)?.name ?? "Unknown collection";
        return (
          <li key={id} className="flex h-7 max-w-full items-center rounded-lg bg-wash pl-2.5 text-[13px] font-medium">
            <span className="truncate">{name}</span>
            <button
              type="button"
              aria-label={`Stop filtering by ${name}`}
              onClick={() => onChange(picked.filter((other) => other !== id))}
              className="rounded-lg p-1.5 text-muted hover:text-ink"
            >
              <X />
            </button>
          </li>
        );
      })}
    </ul>
  );
}
