import { useNavigate } from "@tanstack/react-router";
import { Pencil } from "lucide-react";
import { Suspense } from "react";
import { refreshAll } from "../api/cache.ts";
import { call } from "../api/client.ts";
import { write } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import type { Automation } from "../feature.ts";
import { Badge } from "../ui/badge.tsx";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Facts } from "../ui/list.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { FiringLog } from "./firing-log.tsx";
import { kindOf, LIST, useAutomation } from "./parts.tsx";
import { Trial } from "./trial.tsx";

export default function AutomationPage({ id }: { id: string }) {
  const read = useAutomation(id);
  const isOwn = read.data?.owner === useMe().name;
  const Details = isOwn ? kindOf(read.data?.trigger_type ?? "")?.Details : undefined;
  const actions = read.data && isOwn && (
    <>
      <Trial automation={read.data} />
      <ButtonLink icon={Pencil} to={`/automations/${id}/edit`}>
        Edit
      </ButtonLink>
    </>
  );
  return (
    <Page title={read.data?.name ?? "Automation"} parent={LIST} actions={actions}>
      <Loaded query={read}>
        {(automation) => (
          <>
            <Summary automation={automation} isOwn={isOwn} />
            <Suspense>{Details && <Details automation={automation} />}</Suspense>
            <FiringLog id={id} isOwn={isOwn} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const STATES = {
  on: <Badge tone="good">On</Badge>,
  off: <Badge>Off</Badge>,
  paused: <Badge tone="bad">Paused</Badge>,
};

function Summary({ automation, isOwn }: { automation: Automation; isOwn: boolean }) {
  const { id, name, owner, state, when, does, next_run_at } = automation;
  const navigate = useNavigate();
  const enabled = state !== "on";
  async function remove() {
    await call("DELETE /automations/:id", { id });
    // Before the refresh, in which this page would ask after what is gone.
    await navigate({ to: LIST.to });
    await refreshAll();
  }
  return (
    <div className="space-y-3">
      {state === "paused" && (
        <Notice tone="warn">
          It kept failing or looping, and was paused. What it had queued goes on when it is switched on.
        </Notice>
      )}
      <div className="card flex flex-wrap items-center gap-x-2 gap-y-3 p-4">
        <div className="min-w-0 flex-1 basis-72 space-y-1">
          <p className="font-medium wrap-anywhere">
            {when}: {does}
          </p>
          <Facts>
            <span>{STATES[state]}</span>
            <span>Acts as {owner}</span>
            {next_run_at && (
              <span>
                Next <Time at={next_run_at} />
              </span>
            )}
          </Facts>
        </div>
        {(isOwn || !enabled) && (
          <Button action={() => write("PATCH /automations/:id", { id, enabled })}>
            Switch {enabled ? "on" : "off"}
          </Button>
        )}
        <Confirm verb="Delete" what={name} action={remove}>
          Its log is lost, and its runs stop. To keep it, switch it off instead.
        </Confirm>
      </div>
    </div>
  );
}
