import { LogOut, Moon, Search, Sun } from "lucide-react";
import { useMe } from "../api/session.ts";
import { signOut } from "../bus/sign-in/sign-out.ts";
import { all } from "../features.ts";
import { useFlags } from "../preferences/flags.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { Logo } from "../ui/logo.tsx";
import { Keys, SidebarLink } from "../ui/navigation.tsx";
import { Each } from "../ui/part.tsx";
import { useTheme } from "../ui/theme.ts";
import { WorkspaceLinks } from "./workspace-links.tsx";

export function Sidebar({ onSearch }: { onSearch(): void }) {
  const { name } = useMe();
  const { navigation } = useFlags();
  const { isDark, toggle } = useTheme();
  return (
    <aside aria-label="Sidebar" className="hidden w-60 shrink-0 flex-col gap-3 p-3 md:flex">
      <div className="px-2 pt-2.5 pb-1">
        <Logo />
      </div>
      <button
        type="button"
        onClick={onSearch}
        className="flex h-8 shrink-0 items-center gap-2.5 rounded-lg border bg-raised px-2.5 text-muted shadow-card hover:text-ink"
      >
        <Search />
        <span className="flex-1 text-left">Search</span>
        <Keys>{/Mac/.test(navigator.userAgent) ? "⌘K" : "Ctrl K"}</Keys>
      </button>
      <nav aria-label="Main" className="-m-1 flex-1 space-y-5 overflow-y-auto p-1">
        {/* Where a shortcut below is the current page, its section is not marked as well. */}
        <div className="space-y-px has-[~*_[aria-current]]:*:not-hover:bg-transparent!">
          {navigation
            .filter(({ inWorkspace }) => !inWorkspace)
            .map(({ label, to, icon, Count }) => (
              <SidebarLink key={to} to={to} icon={icon} label={label}>
                {Count && <Count />}
              </SidebarLink>
            ))}
        </div>
        <WorkspaceLinks />
        <Each of={all("sidebar")} />
      </nav>
      <div className="flex items-center gap-1 pl-2">
        <Avatar name={name} size="small" />
        <span className="ml-1.5 flex-1 truncate font-medium">{name}</span>
        <Button
          look="quiet"
          icon={isDark ? Sun : Moon}
          label={`Switch to the ${isDark ? "light" : "dark"} theme`}
          onPress={toggle}
        />
        <Button look="quiet" icon={LogOut} label="Sign out" action={signOut} />
      </div>
    </aside>
  );
}
