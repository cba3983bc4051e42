import { Link } from "@tanstack/react-router";
import type { PropsWithChildren, ReactNode } from "react";
import { Button } from "./button.tsx";

/** Rows in a card of their own, or `isBare` inside a panel or dialog. */
export const List = ({ isBare, children }: PropsWithChildren<{ isBare?: boolean }>) => (
  <ul className={`divide-y empty:hidden ${isBare ? "*:px-0 *:first:pt-0 *:last:pb-0" : "card overflow-clip"}`}>
    {children}
  </ul>
);

interface RowProps {
  lead?: ReactNode;
  title: ReactNode;
  detail?: ReactNode;
  /** Makes the whole row a link. Controls among its children still work. */
  to?: string;
}

export const Row = ({ lead, title, detail, to, children }: PropsWithChildren<RowProps>) => (
  <li className={`relative flex items-center gap-3 px-4 py-3 ${to ? "hover:bg-wash/50" : ""}`}>
    {lead}
    <div className="min-w-0 flex-1">
      <div className="line-clamp-2 font-medium">{to ? <CoverLink to={to}>{title}</CoverLink> : title}</div>
      {detail && <div className="mt-0.5 line-clamp-2 text-[13px] text-muted">{detail}</div>}
    </div>
    <div className="flex shrink-0 items-center gap-2 text-xs text-muted empty:hidden [&_button]:relative">
      {children}
    </div>
  </li>
);

/** A link that its nearest positioned ancestor is the target of. */
export const CoverLink = ({ to, children }: PropsWithChildren<{ to: string }>) => (
  <Link
    to={to}
    className="outline-none after:absolute after:inset-0 after:rounded-xl after:-outline-offset-2 after:outline-link focus-visible:after:outline-2 focus-visible:after:outline-solid"
  >
    {children}
  </Link>
);

export const ShowMore = ({ list }: { list: { hasNextPage: boolean; fetchNextPage(): Promise<unknown> } }) =>
  list.hasNextPage && (
    <div className="mt-4 text-center">
      <Button action={() => list.fetchNextPage()}>Show more</Button>
    </div>
  );

/** Short facts on one line, with dots between them. */
export const Facts = ({ children }: PropsWithChildren) => (
  <span className="text-[13px] text-muted *:not-first:before:mx-1.5 *:not-first:before:inline-block *:not-first:before:text-muted *:not-first:before:content-['·'_/_'']">
    {children}
  </span>
);
