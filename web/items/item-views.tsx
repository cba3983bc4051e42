import { useNavigate } from "@tanstack/react-router";
import { Library, Trash2 } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import type { ItemKind } from "../feature.ts";
import { MemberName } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { CoverLink, Facts } from "../ui/list.tsx";
import { Time } from "../ui/time.tsx";
import { FileInto } from "./filing.tsx";
import type { Item } from "./kind.ts";
import { SelectItem } from "./selection.tsx";
import { moveToTrash } from "./trash.tsx";
import { VisibilityBadge, VisibilityControl } from "./visibility.tsx";

type Shown = Omit<Item, "collections"> & { collections?: string[] };

/** Whose it is, when it changed and where it is filed. Children come first. */
export const ItemFacts = ({ item, children }: PropsWithChildren<{ item: Shown }>) => (
  <Facts>
    {children}
    {item.visibility !== "personal" && <MemberName name={item.owner} />}
    <Time at={item.updated_at} />
    {Boolean(item.collections?.length) && <span>{item.collections?.join(", ")}</span>}
  </Facts>
);

interface ViewProps {
  item: Shown;
  /** Makes all of it a link. Buttons among its children still work. */
  to?: string;
  /** Before the title: an icon, say. */
  lead?: ReactNode;
  detail?: ReactNode;
  /** The kind's own facts, as spans. */
  facts?: ReactNode;
}

const SELECTED = "has-[[data-selects]:checked]:bg-action/6";
const titleOf = ({ item, to }: ViewProps) => (to ? <CoverLink to={to}>{item.title}</CoverLink> : item.title);

/** In a `List`. Its children stand at the right. */
export const ItemRow = (props: PropsWithChildren<ViewProps>) => (
  <li className={`relative flex items-center gap-3 px-4 py-3 ${props.to ? "hover:bg-wash/50" : ""} ${SELECTED}`}>
    <SelectItem item={props.item} />
    {props.lead}
    <div className="min-w-0 flex-1 space-y-0.5">
      <div className="line-clamp-2 font-medium">{titleOf(props)}</div>
      {props.detail && <div className="line-clamp-2 text-[13px]">{props.detail}</div>}
      <div className="truncate text-muted">
        <ItemFacts item={props.item}>{props.facts}</ItemFacts>
      </div>
    </div>
    <div className="flex shrink-0 items-center gap-2 [&_a]:relative [&_button]:relative">
      {props.item.visibility !== "personal" && <VisibilityBadge visibility={props.item.visibility} />}
      {props.children}
    </div>
  </li>
);

export const ItemGrid = ({ children }: PropsWithChildren) => (
  <ul className="grid gap-3 sm:grid-cols-2 xl:grid-cols-3">{children}</ul>
);

/** In an `ItemGrid`. `cover` is a picture across its top, and its children stand beside its facts. */
export const ItemCard = (props: PropsWithChildren<ViewProps & { cover?: ReactNode }>) => (
  <li
    className={`card relative flex min-w-0 flex-col overflow-clip ${props.to ? "hover:border-edge" : ""} ${SELECTED}`}
  >
    {props.cover && <div className="border-b">{props.cover}</div>}
    <div className="flex flex-1 flex-col gap-2 p-4">
      <div className="flex items-center gap-2.5">
        {props.lead}
        <div className="line-clamp-2 min-w-0 flex-1 font-medium">{titleOf(props)}</div>
        <SelectItem item={props.item} />
      </div>
      <div className="flex-1 text-[13px] text-muted">
        <div className="line-clamp-3">{props.detail}</div>
      </div>
      <div className="flex items-center gap-2 [&_a]:relative [&_button]:relative">
        <div className="min-w-0 flex-1 truncate text-muted">
          <ItemFacts item={props.item}>{props.facts}</ItemFacts>
        </div>
        <VisibilityBadge visibility={props.item.visibility} />
        {props.children}
      </div>
    </div>
  </li>
);

/** For the header of one item's page: its collections, its visibility, and deleting it, which leads back to the list. */
export function ItemActions({ kind, item, hideVisibility }: { kind: ItemKind; item: Shown; hideVisibility?: boolean }) {
  const navigate = useNavigate();
  const remove = () => Promise.all([moveToTrash([item]), navigate({ to: kind.to })]);
  return (
    <>
      {!kind.isNeverFiled && <FileInto ids={[item.id]} trigger={<Button icon={Library} label="Collections" />} />}
      {!hideVisibility && <VisibilityControl item={item} options={kind.visibilities} />}
      {item.can_manage && <Button icon={Trash2} label={`Delete ${item.title}`} action={remove} />}
    </>
  );
}
