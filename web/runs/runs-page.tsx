import { useState } from "react";
import { Select } from "../ui/fields.tsx";
import { Page } from "../ui/page.tsx";
import { inWords } from "../ui/words.ts";
import { NoModel } from "./no-model.tsx";
import { RunList, TONES } from "./run-list.tsx";
import { RunTabs } from "./tabs.tsx";
import type { Run } from "./use-run.ts";

const STATUSES = [["", "All runs"], ...Object.keys(TONES).map((status) => [status, inWords(status)] as const)] as const;

export default function RunsPage() {
  const [status, setStatus] = useState<Run["status"] | "">("");
  const filter = (
    <Select
      label="Status"
      hideLabel
      options={STATUSES}
      value={status}
      onChange={({ target }) => setStatus(target.value as typeof status)}
    />
  );
  return (
    <Page title="Runs" actions={filter}>
      <RunTabs at="/runs">
        <NoModel />
        <RunList filter={{ status: status || undefined, top_level: !status }} />
      </RunTabs>
    </Page>
  );
}
