import { X } from "lucide-react";
import type { PropsWithChildren } from "react";
import { Button } from "../ui/button.tsx";
import type { Selection } from "./selection.tsx";

/** Floats over the foot of the page while something is selected, and above a toast. */
export function Bar({
  selection: { rows, selected, selectAll, clear },
  children,
}: PropsWithChildren<{ selection: Selection }>) {
  if (selected.length === 0) return null;
  return (
    <section
      aria-label="Selected items"
      className="card sticky bottom-4 z-10 mx-auto mt-auto flex w-fit max-w-full flex-wrap items-center justify-center gap-2 border-edge p-2 shadow-float [body:has([role=alertdialog])_&]:bottom-20"
    >
      <span className="flex items-center gap-1">
        <Button look="quiet" icon={X} label="Clear the selection" onPress={clear} />
        <span role="status" className="pr-1 text-[13px] font-medium tabular-nums">
          {selected.length} selected
        </span>
        {selected.length < rows.length && (
          <Button look="quiet" onPress={selectAll}>
            Select all {rows.length}
          </Button>
        )}
      </span>
      <span className="flex flex-wrap justify-center gap-2">{children}</span>
    </section>
  );
}
