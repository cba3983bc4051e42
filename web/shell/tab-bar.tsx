import { Link } from "@tanstack/react-router";
import { Menu } from "lucide-react";
import { useFlags } from "../preferences/flags.ts";

const TAB = "relative flex h-14 flex-1 flex-col items-center justify-center gap-1 text-[11px] font-medium text-muted";
const CORNER = "absolute top-1 left-1/2 ml-1.5 flex";

export function TabBar({ onMore }: { onMore(): void }) {
  const { navigation } = useFlags();
  return (
    <nav aria-label="Main" className="flex shrink-0 border-t bg-raised pb-[env(safe-area-inset-bottom)] md:hidden">
      {navigation
        .filter(({ onTabBar }) => onTabBar)
        .map(({ label, to, icon: Icon, Count }) => (
          <Link key={to} to={to} className={`${TAB} aria-[current]:text-link`}>
            <Icon className="size-5" />
            {label}
            <span className={CORNER}>{Count && <Count />}</span>
          </Link>
        ))}
      <button type="button" onClick={onMore} className={TAB}>
        <Menu className="size-5" />
        More
        <span className={CORNER}>
          {navigation.map(
            ({ to, onTabBar, inWorkspace, Count }) => !onTabBar && !inWorkspace && Count && <Count key={to} />,
          )}
        </span>
      </button>
    </nav>
  );
}
