import { Outlet } from "@tanstack/react-router";
import { WifiOff } from "lucide-react";
import { lazy, useState } from "react";
import { useLiveUpdates } from "../api/live.ts";
import { useSession } from "../api/session.ts";
import { useWaitingCount } from "../bus/reviews/queue.tsx";
import { all } from "../features.ts";
import { useFlags } from "../preferences/flags.ts";
import { HiddenAt } from "../ui/navigation.tsx";
import { Banner } from "../ui/notice.tsx";
import { TitlePrefix } from "../ui/page.tsx";
import { Each, Part } from "../ui/part.tsx";
import { useShortcuts } from "./shortcuts.ts";
import { Sidebar } from "./sidebar.tsx";
import { TabBar } from "./tab-bar.tsx";

const Palette = lazy(() => import("./palette.tsx"));

export function Shell() {
  const isOnline = useLiveUpdates(useSession().cursor);
  const waiting = useWaitingCount();
  const { hiddenAt } = useFlags();
  const [isPaletteOpen, setPaletteOpen] = useState(false);
  const openPalette = () => setPaletteOpen(true);
  useShortcuts(setPaletteOpen);

  return (
    <HiddenAt value={hiddenAt}>
      <div className="flex h-dvh flex-col md:flex-row">
        <a href="#page" className="card fixed -top-20 left-3 z-50 px-3 py-2 focus:top-3">
          Skip to the page
        </a>
        <Sidebar onSearch={openPalette} />
        <main
          id="page"
          tabIndex={-1}
          className="flex min-h-0 min-w-0 flex-1 flex-col overflow-clip bg-surface outline-none md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-card"
        >
          {!isOnline && <Banner icon={WifiOff}>Offline. The page catches up when the server answers again.</Banner>}
          <Each of={all("banners")} />
          {isPaletteOpen && (
            <Part>
              <Palette onClose={() => setPaletteOpen(false)} />
            </Part>
          )}
          <TitlePrefix value={waiting ? `(${waiting}) ` : ""}>
            <Outlet />
          </TitlePrefix>
        </main>
        <TabBar onMore={openPalette} />
      </div>
    </HiddenAt>
  );
}
