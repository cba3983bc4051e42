import { Activity, Cog, Plus, Waypoints } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import type { Output } from "../api/client.ts";
import { useRead } from "../api/operations.ts";
import { all } from "../features.ts";
import { Badge, type Tone } from "../ui/badge.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { PageTabs } from "../ui/page-tabs.tsx";

export type Firing = Output<"GET /automations/:id/firings">["firings"][number];

export const LIST = { label: "Automations", to: "/automations" };

export const kindOf = (type: string) => all("triggers").find((kind) => kind.type === type);

export const useAutomation = (id: string) =>
  useRead("GET /automations/:id", { id }, { changedBy: ["automation", "firing"] });

const STATUSES: Record<Firing["status"], [string, Tone]> = {
  queued: ["Queued", "plain"],
  running: ["Running", "warn"],
  waiting: ["Needs approval", "warn"],
  ok: ["Done", "good"],
  error: ["Failed", "bad"],
  blocked: ["Blocked", "bad"],
  rejected: ["Rejected", "warn"],
  skipped: ["Skipped", "plain"],
};

export const FiringStatus = ({ status }: Pick<Firing, "status">) => (
  <Badge tone={STATUSES[status][1]}>{STATUSES[status][0]}</Badge>
);

export const TABS = [
  { id: "/automations", label: "Automations", icon: Waypoints },
  { id: "/automations/events", label: "Events", icon: Activity },
  { id: "/automations/jobs", label: "Jobs", icon: Cog },
] as const;

type TabbedPageProps = PropsWithChildren<{ tab: (typeof TABS)[number]["id"]; actions?: ReactNode }>;

export function TabbedPage({ tab, actions, children }: TabbedPageProps) {
  const add = (
    <ButtonLink look="primary" icon={Plus} to="/automations/new">
      New automation
    </ButtonLink>
  );
  return (
    <Page title="Automations" actions={actions ?? add}>
      <PageTabs label="Show" options={TABS} value={tab}>
        {children}
      </PageTabs>
    </Page>
  );
}
