import { Waypoints } from "lucide-react";
import { Empty } from "../ui/states.tsx";
import { AutomationList } from "./automation-list.tsx";
import { Kinds } from "./kinds-page.tsx";
import { TabbedPage } from "./parts.tsx";

export default function AutomationsPage() {
  const empty = (
    <div>
      <Empty icon={Waypoints} title="No automations yet">
        An automation starts work without you: it asks a hosted agent, calls a tool, or hands a task to any member.
      </Empty>
      <Kinds />
    </div>
  );
  return (
    <TabbedPage tab="/automations">
      <AutomationList empty={empty} />
    </TabbedPage>
  );
}
