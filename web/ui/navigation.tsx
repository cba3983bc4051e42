import { Link } from "@tanstack/react-router";
import type { LucideIcon } from "lucide-react";
import { createContext, type PropsWithChildren } from "react";

/** The label of the feature that a path belongs to, if a flag hides it. */
export const HiddenAt = createContext<(path: string) => string | undefined>(() => undefined);

/** Not `scrollIntoView`, which in Chromium also moves the place that Tab starts from. */
function showCurrent(label: Element | null) {
  const list = label?.closest("nav");
  // A section and its shortcut can both be current. The shortcut comes later.
  const entry = [...(list?.querySelectorAll("[aria-current]") ?? [])].at(-1)?.getBoundingClientRect();
  if (!list || !entry) return;
  const { top, bottom } = list.getBoundingClientRect();
  list.scrollTop += Math.max(0, entry.bottom - bottom) + Math.min(0, entry.top - top);
}

export function SidebarLink(props: PropsWithChildren<{ to: string; icon: LucideIcon; label: string }>) {
  const { to, icon: Icon, label, children } = props;
  return (
    <Link
      to={to}
      className="flex h-8 items-center gap-2.5 rounded-lg px-2.5 font-medium text-muted hover:bg-wash hover:text-ink aria-[current]:bg-wash aria-[current]:text-ink"
    >
      {({ isActive }) => (
        <>
          <Icon />
          <span ref={isActive ? showCurrent : undefined} className="flex-1 truncate">
            {label}
          </span>
          {children}
        </>
      )}
    </Link>
  );
}

export const Keys = ({ children }: PropsWithChildren) => (
  <kbd className="hidden rounded border px-1.5 font-sans text-[11px] leading-4.5 text-muted md:block">{children}</kbd>
);

interface CountProps {
  value: number | string | undefined;
  noun: string;
  /** For what is new, but waits for nobody. */
  isQuiet?: boolean;
}

export function Count({ value, noun, isQuiet }: CountProps) {
  if (!value) return null;
  return (
    <span
      className={`min-w-4.5 rounded-full px-1.5 text-center text-[11px] leading-4.5 font-semibold tabular-nums ${isQuiet ? "bg-line text-ink" : "bg-ink text-surface"}`}
    >
      {typeof value === "number" && value > 99 ? "99+" : value}
      <span className="sr-only"> {noun}</span>
    </span>
  );
}
