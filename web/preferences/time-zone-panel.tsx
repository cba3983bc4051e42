import { useState } from "react";
import { write } from "../api/operations.ts";
import { Button } from "../ui/button.tsx";
import { Select } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Panel } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { useTicking } from "../ui/time.tsx";
import { toast } from "../ui/toast.tsx";
import { usePreferences } from "./flags.ts";

const HERE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

const spelled = (zone: string) => zone.replaceAll("_", " ");

const clockIn = (timeZone: string) =>
  new Date().toLocaleString("en", {
    timeZone,
    weekday: "long",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "shortOffset",
  });

export default function TimeZonePanel() {
  return (
    <Panel title="Time zone" about="Where the workspace's days begin and end, as for due dates.">
      <Loaded query={usePreferences()}>{({ time_zone }) => <Picker key={time_zone} saved={time_zone} />}</Loaded>
    </Panel>
  );
}

function Picker({ saved }: { saved: string }) {
  const [zone, setZone] = useState(saved);
  const clock = useTicking(() => clockIn(zone));
  // The browser's list leaves out UTC, and has only one name for each zone.
  const zones = new Set(["UTC", ...[saved, ...Intl.supportedValuesOf("timeZone")].sort()]);

  async function save(time_zone: string) {
    await write("PUT /preferences/time-zone", { time_zone });
    toast("Time zone saved.");
  }
  return (
    <Form
      submit="Save time zone"
      look="plain"
      action={() => save(zone)}
      beside={HERE !== saved && <Button action={() => save(HERE)}>Use {spelled(HERE)}, as this device does</Button>}
    >
      <Select
        label="Time zone"
        hideLabel
        hint={`It is ${clock} there.`}
        options={[...zones].map((each) => [each, spelled(each)] as const)}
        value={zone}
        onChange={({ target }) => setZone(target.value)}
      />
    </Form>
  );
}
