import { FlaskConical, Footprints, Repeat } from "lucide-react";
import type { PropsWithChildren } from "react";
import { useMe } from "../api/session.ts";
import { Commands } from "../ui/commands.tsx";
import { PageTabs } from "../ui/page-tabs.tsx";

const TABS = [
  { id: "/runs", label: "Runs", icon: Footprints },
  { id: "/runs/loops", label: "Loops", icon: Repeat },
  { id: "/runs/evals", label: "Evals", icon: FlaskConical },
] as const;

function useTabs() {
  const { is_admin } = useMe();
  return TABS.filter(({ id }) => is_admin || id !== "/runs/evals");
}

export const RunTabs = ({ at, children }: PropsWithChildren<{ at: (typeof TABS)[number]["id"] }>) => (
  <PageTabs label="Kind of run" options={useTabs()} value={at}>
    {children}
  </PageTabs>
);

/** The tabs have no entry in the navigation, so the palette would not know them. */
export default function TabCommands({ query }: { query: string }) {
  const commands = useTabs().map((tab) => ({ ...tab, to: tab.id }));
  return query && <Commands title="Runs" matching={query} commands={commands.slice(1)} />;
}
