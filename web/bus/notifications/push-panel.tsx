import { useQuery } from "@tanstack/react-query";
import { Bell, Zap } from "lucide-react";
import { useState } from "react";
import { refreshAll } from "../../api/cache.ts";
import type { Input } from "../../api/client.ts";
import { useRead, write } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import { Checkbox, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { Panel } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { toast } from "../../ui/toast.tsx";
import { reportTest } from "../wakers/deliveries.tsx";
import { canPush, currentSubscription, stopPush, subscribe } from "./subscription.ts";

type QuietHours = Input<"POST /push/subscribe">["quiet_hours"];

function save(subscription: PushSubscription, quiet_hours?: QuietHours) {
  const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
  return write("POST /push/subscribe", { endpoint: subscription.endpoint, keys: { p256dh, auth }, quiet_hours });
}

export default function PushPanel() {
  const settings = useRead("GET /push", {}, { enabled: canPush });
  const subscription = useQuery({ queryKey: ["push subscription"], queryFn: currentSubscription }).data;
  return (
    <Panel
      title="Notifications"
      about="This browser tells you when something needs you, even while the page is closed."
    >
      {canPush ? (
        <Loaded query={settings}>
          {({ public_key, devices }) => {
            const device = devices.find(({ endpoint }) => endpoint === subscription?.endpoint);
            if (subscription && device) return <Subscribed subscription={subscription} stored={device.quiet_hours} />;
            return (
              <Button icon={Bell} action={async () => save(await subscribe(public_key))}>
                Turn on notifications
              </Button>
            );
          }}
        </Loaded>
      ) : (
        <p className="text-muted">
          This browser cannot get notifications from here. They need HTTPS or localhost, and on an iPhone or iPad this
          page must be added to the home screen.
        </p>
      )}
    </Panel>
  );
}

function Subscribed({ subscription, stored }: { subscription: PushSubscription; stored: QuietHours }) {
  const [isQuiet, setQuiet] = useState(Boolean(stored));
  const time_zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { endpoint } = subscription;

  async function saveHours({ text }: Values) {
    await save(subscription, isQuiet ? { start: text("start"), end: text("end"), time_zone } : undefined);
    toast("Quiet hours saved.");
  }

  const others = (
    <>
      <Button icon={Zap} action={() => write("POST /push/test", { endpoint }).then(reportTest)}>
        Send a test
      </Button>
      <Button action={() => stopPush().finally(refreshAll)}>Turn off</Button>
    </>
  );
  return (
    <Form submit="Save quiet hours" look="plain" action={saveHours} beside={others}>
      <p className="font-medium">Notifications are on in this browser.</p>
      <Checkbox checked={isQuiet} onChange={({ target }) => setQuiet(target.checked)}>
        Keep quiet hours ({time_zone} time)
      </Checkbox>
      {isQuiet && (
        <div className="grid max-w-xs grid-cols-2 gap-3">
          <TextField label="From" name="start" type="time" required defaultValue={stored?.start ?? "23:00"} />
          <TextField label="Until" name="end" type="time" required defaultValue={stored?.end ?? "07:00"} />
        </div>
      )}
    </Form>
  );
}
