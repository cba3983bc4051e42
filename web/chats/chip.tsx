import { type LucideIcon, X } from "lucide-react";
import type { PropsWithChildren } from "react";

type ChipProps = PropsWithChildren<{ icon: LucideIcon; name: string; onRemove(): void }>;

/** Something that goes with the next message. Its children are a remark. */
export const Chip = ({ icon: Icon, name, onRemove, children }: ChipProps) => (
  <span className="flex h-7 max-w-full items-center gap-1.5 rounded-lg bg-wash pl-2 text-[13px]">
    <Icon className="size-3.5 text-muted" />
    <span className="truncate font-medium">{name}</span>
    <span className="shrink-0 text-muted tabular-nums empty:hidden">{children}</span>
    <button
      type="button"
      aria-label={`Remove ${name}`}
      onClick={onRemove}
      className="rounded-lg p-1.5 text-muted hover:text-ink"
    >
      <X />
    </button>
  </span>
);
