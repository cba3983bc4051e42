import { useNavigate } from "@tanstack/react-router";
import type { ComponentProps, PropsWithChildren } from "react";
import { Segments } from "./segments.tsx";

type PageTabsProps = PropsWithChildren<Omit<ComponentProps<typeof Segments<string>>, "onChange">>;

/** Pages that share one entry of the navigation. Each option's id is its path, and the children are the current page. */
export function PageTabs({ children, ...tabs }: PageTabsProps) {
  const navigate = useNavigate();
  return (
    <div className="space-y-4">
      <Segments {...tabs} onChange={(to) => navigate({ to })} />
      {children}
    </div>
  );
}
