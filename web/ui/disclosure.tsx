import { ChevronRight } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

/** In a `List`: a row that opens to its children. */
export const Disclosure = ({ summary, children, ...props }: ComponentProps<"details"> & { summary: ReactNode }) => (
  <details {...props} className="group">
    <summary className="flex list-none items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-wash/50">
      {summary}
      <ChevronRight className="text-muted transition-transform group-open:rotate-90" />
    </summary>
    {children}
  </details>
);
