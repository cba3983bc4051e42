import { Compass, LayoutDashboard } from "lucide-react";
import { useAddress } from "../ui/address.ts";
import { Page } from "../ui/page.tsx";
import { Segments } from "../ui/segments.tsx";
import { Explore } from "./explore.tsx";
import { Overview } from "./overview.tsx";

const TABS = [
  { id: "overview", label: "Overview", icon: LayoutDashboard },
  { id: "explore", label: "Explore", icon: Compass },
] as const;

export default function HomePage() {
  const [search, choose] = useAddress<"tab">();
  const { id } = TABS.find((tab) => tab.id === search.tab) ?? TABS[0];
  const tabs = (
    <div>
      <Segments label="Tab" options={TABS} value={id} onChange={(tab) => choose({ tab })} />
    </div>
  );
  return (
    <Page title="Home" actions={tabs}>
      {id === "overview" ? <Overview /> : <Explore />}
    </Page>
  );
}
