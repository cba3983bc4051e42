import { useState } from "react";
import { write } from "../../api/operations.ts";
import type { Automation } from "../../feature.ts";
import { Button } from "../../ui/button.tsx";
import { CodeBlock } from "../../ui/code-block.tsx";
import { Confirm } from "../../ui/dialog.tsx";
import { Panel } from "../../ui/page.tsx";
import { useSamplePayload } from "../trial.tsx";

export default function WebhookAddress({ automation }: { automation: Automation }) {
  const { id, trigger_config, details } = automation;
  const { url = "", secret } = details;
  const [isShown, setShown] = useState(false);
  const payload = JSON.stringify(useSamplePayload(automation)).replaceAll("'", "'\\''");
  const isGitHubs = trigger_config.auth === "github";
  const bearer = secret ? ` \\\n  -H "Authorization: Bearer ${isShown ? secret : "$SECRET"}"` : "";
  const replace = () => write("PATCH /automations/:id", { id, trigger_config: { ...trigger_config, new_url: true } });
  return (
    <Panel
      title="Address"
      about={
        isGitHubs
          ? "In GitHub, add a webhook with this payload URL and secret."
          : "POST JSON, a form or plain text to it."
      }
    >
      <CodeBlock label="the address">{url}</CodeBlock>
      {secret && isShown && <CodeBlock label="the secret">{secret}</CodeBlock>}
      {!isGitHubs && <CodeBlock label="an example call">{`curl ${url}${bearer} \\\n  --json '${payload}'`}</CodeBlock>}
      <div className="flex flex-wrap gap-2">
        {secret && <Button onPress={() => setShown(!isShown)}>{isShown ? "Hide" : "Show"} the secret</Button>}
        <Confirm verb="Replace" what="the address" action={replace}>
          The present address stops working at once. The secret stays.
        </Confirm>
      </div>
    </Panel>
  );
}
