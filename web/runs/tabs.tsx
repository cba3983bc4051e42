import { useNavigate } from "@tanstack/react-router";
import { FlaskConical, Footprints, Repeat } from "lucide-react";
import { useMe } from "../api/session.ts";
import { Commands } from "../ui/commands.tsx";
import { Segments } from "../ui/segments.tsx";

const TABS = [
  { id: "/runs", label: "Runs", icon: Footprints },
  { id: "/runs/loops", label: "Loops", icon: Repeat },
  { id: "/runs/evals", label: "Evals", icon: FlaskConical },
] as const;

function useTabs() {
  const { is_admin } = useMe();
  return TABS.filter(({ id }) => is_admin || id !== "/runs/evals");
}

export function RunTabs({ at }: { at: (typeof TABS)[number]["id"] }) {
  const navigate = useNavigate();
  return <Segments label="Kind of run" options={useTabs()} value={at} onChange={(to: string) => navigate({ to })} />;
}

/** The tabs have no entry in the navigation, so the palette would not know them. */
export default function TabCommands({ query }: { query: string }) {
  const commands = useTabs().map((tab) => ({ ...tab, to: tab.id }));
  return query && <Commands title="Runs" matching={query} commands={commands.slice(1)} />;
}
