import { Sparkles } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Output } from "../../api/client.ts";
import { useRead, write } from "../../api/operations.ts";
import { useHostedAgents } from "../../runs/no-model.tsx";
import { useRun } from "../../runs/use-run.ts";
import { Button, ButtonLink } from "../../ui/button.tsx";
import { TextArea } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Section } from "../../ui/page.tsx";

export type Draft = Output<"GET /function-drafts/:id"> & { id: string };

interface DescribingProps {
  /** The code to change, if there is any yet. */
  source: string | undefined;
  onUse(draft: Draft): void;
}

export function Describing({ source, onUse }: DescribingProps) {
  const [runId, setRunId] = useState<string>();
  const [request, setRequest] = useState("");
  const hasNoModel = useHostedAgents().data?.model === null;
  async function ask() {
    setRunId((await write("POST /function-drafts", { request, source })).id);
  }
  function take(draft: Draft) {
    setRequest("");
    onUse(draft);
  }
  return (
    <Section title="Describe it">
      {hasNoModel ? (
        <Notice action={<ButtonLink to="/settings/models">Set a model</ButtonLink>}>
          With a model, you could describe a function and have it written. You can write one below without.
        </Notice>
      ) : (
        <div className="card space-y-4 p-4">
          <Form submit={source ? "Rewrite it" : "Write it"} look="plain" action={ask}>
            <TextArea
              label={source ? "What should change?" : "What should it do?"}
              value={request}
              onChange={({ target }) => setRequest(target.value)}
              placeholder={source ? undefined : "Check an IBAN, and give its country and bank code."}
              maxLength={4000}
              required
            />
          </Form>
          {runId && <Progress key={runId} id={runId} onUse={take} />}
        </div>
      )}
    </Section>
  );
}

function Progress({ id, onUse }: { id: string } & Pick<DescribingProps, "onUse">) {
  const run = useRun(id)?.run;
  const enabled = run?.status === "done";
  const { data: draft, error } = useRead("GET /function-drafts/:id", { id }, { enabled, isFixed: true, changedBy: [] });
  const take = useEffectEvent(() => draft && onUse({ ...draft, id }));
  const hasDraft = draft !== undefined;
  useEffect(() => void (hasDraft && take()), [hasDraft]);

  const problem = run?.error ?? error?.message;
  if (problem) {
    return (
      <Notice tone="bad" action={<ButtonLink to={`/runs/${id}`}>See the run</ButtonLink>}>
        {problem}
      </Notice>
    );
  }
  if (draft) {
    return draft.flags.map(({ title, reason }) => (
      <Notice key={title} tone="warn">
        Flagged by {title}: {reason}
      </Notice>
    ));
  }
  return (
    <Notice icon={Sparkles} action={<Button action={() => write("POST /runs/:id/stop", { id })}>Stop</Button>}>
      {run?.steps ? "Checking the code…" : "Writing…"}
    </Notice>
  );
}
