import { CircleCheck, CircleDot, EyeOff, Lightbulb, Radar, ShieldCheck } from "lucide-react";
import { useRead, write } from "../api/operations.ts";
import { useAddress } from "../ui/address.ts";
import { Button } from "../ui/button.tsx";
import { ForAdmins } from "../ui/for-admins.tsx";
import { List } from "../ui/list.tsx";
import { Page } from "../ui/page.tsx";
import { Segments } from "../ui/segments.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { FindingRow } from "./finding.tsx";
import { isScanning, Summary } from "./summary.tsx";

const STATUSES = [
  { id: "open", label: "Open", icon: CircleDot, none: "The last scan left nothing to decide." },
  { id: "dismissed", label: "Dismissed", icon: EyeOff, none: "A risk that you accept stays here, scan after scan." },
  {
    id: "promoted",
    label: "Promoted",
    icon: Lightbulb,
    none: "A finding that you put on the features board waits here.",
  },
  { id: "fixed", label: "Fixed", icon: CircleCheck, none: "A finding comes here when a scan no longer finds it." },
] as const;

const scanButton = (isPending = false) => (
  <Button
    look="primary"
    icon={Radar}
    isPending={isPending}
    action={() => write("POST /security/scans", { wait_seconds: 0 })}
  >
    Run scan
  </Button>
);

export default function SecurityPage() {
  return (
    <Page title="Security">
      <ForAdmins why="Only they can scan the server and see what was found.">
        <Dashboard />
      </ForAdmins>
    </Page>
  );
}

function Dashboard() {
  const [address, choose] = useAddress<"status">();
  const shown = STATUSES.find(({ id }) => id === address.status) ?? STATUSES[0];
  const changedBy = ["run", "finding", "security"];
  const read = useRead("GET /security/findings", { status: shown.id }, { changedBy, keepPrevious: true });
  return (
    <Loaded query={read}>
      {(report) =>
        !report.scan && !report.scanned_at ? (
          <Empty icon={ShieldCheck} title="Not scanned yet" action={scanButton()}>
            A scan checks keys, the network, tools, secrets, sharing and automations. It changes none of them, and needs
            no model.
          </Empty>
        ) : (
          <>
            <Summary report={report} action={scanButton(isScanning(report))} />
            {report.scanned_at && (
              <div className="space-y-3">
                <Segments
                  label="Findings"
                  options={STATUSES}
                  value={shown.id}
                  onChange={(status) => choose({ status })}
                />
                <List>
                  {report.findings.map((finding) => (
                    <FindingRow key={finding.key} finding={finding} />
                  ))}
                </List>
                {report.findings.length === 0 && !read.isPlaceholderData && (
                  <Empty icon={shown.icon} title={`Nothing is ${shown.id}`}>
                    {shown.none}
                  </Empty>
                )}
              </div>
            )}
          </>
        )
      }
    </Loaded>
  );
}
