import { useLocation } from "@tanstack/react-router";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { useFlags } from "../preferences/flags.ts";
import { SidebarLink } from "../ui/navigation.tsx";

const STORED = "workspace-links";

/** Folded until someone opens it, so that it costs those who only want the bus one line. */
export function WorkspaceLinks() {
  const [isOpen, setOpen] = useState(() => localStorage.getItem(STORED) === "open");
  const path = useLocation({ select: ({ pathname }) => `${pathname}/` });
  const destinations = useFlags().navigation.filter(({ inWorkspace }) => inWorkspace);
  if (destinations.length === 0) return null;
  function toggle() {
    localStorage.setItem(STORED, isOpen ? "folded" : "open");
    setOpen(!isOpen);
  }
  return (
    <div className="space-y-px">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={toggle}
        className="flex h-7 w-full items-center gap-1 rounded-lg px-2.5 text-xs font-medium text-muted hover:text-ink"
      >
        Workspace
        <ChevronRight className={`size-3.5 transition-transform ${isOpen ? "rotate-90" : ""}`} />
      </button>
      {destinations
        .filter(({ to }) => isOpen || path.startsWith(`${to}/`))
        .map(({ label, to, icon, Count }) => (
          <SidebarLink key={to} to={to} icon={icon} label={label}>
            {Count && <Count />}
          </SidebarLink>
        ))}
    </div>
  );
}
