import { useState } from "react";
import type { Output } from "../../api/client.ts";
import { SLOW_CALL_MS, write } from "../../api/operations.ts";
import { duration } from "../../runs/figures.ts";
import { Badge } from "../../ui/badge.tsx";
import { CodeBlock } from "../../ui/code-block.tsx";
import { Form } from "../../ui/form.tsx";
import { Section } from "../../ui/page.tsx";
import { jsonIn } from "../code.ts";
import { CodeField } from "./code-field.tsx";
import { codeOf, type Writing } from "./writing.ts";

interface TrialProps {
  writing: Writing;
  sample: string;
  onSample(sample: string): void;
}

export function Trial({ writing, sample, onSample }: TrialProps) {
  const [trial, setTrial] = useState<Output<"POST /function-trials"> & { source: string }>();
  async function run() {
    setTrial(undefined);
    const code = codeOf(writing);
    const input = jsonIn(sample, "The sample's values");
    setTrial({ ...(await write("POST /function-trials", { ...code, input }, SLOW_CALL_MS)), source: code.source });
  }
  return (
    <Section title="Try it">
      <div className="card flex flex-col gap-4 p-4">
        <Form submit="Run" look="plain" action={run}>
          <CodeField
            label="Sample input"
            placeholder="{}"
            hint="Nothing is saved, but its requests are really sent."
            value={sample}
            onChange={onSample}
          />
        </Form>
        <div role="status" className="space-y-2 empty:hidden">
          {trial && (
            <>
              <p className="flex flex-wrap items-center gap-2 text-[13px] text-muted">
                <Badge tone={trial.error ? "bad" : "good"}>{trial.error ? "Failed" : "Returned"}</Badge>
                {duration(trial.ms)}
                {trial.source !== writing.source && <Badge tone="warn">The code has changed since</Badge>}
              </p>
              <CodeBlock label="Result">{trial.error ?? JSON.stringify(trial.value, null, 2)}</CodeBlock>
              {trial.log.length > 0 && (
                <>
                  <h3 className="pt-1 text-[13px] font-medium">Log</h3>
                  <CodeBlock label="Log">{trial.log.join("\n")}</CodeBlock>
                </>
              )}
            </>
          )}
        </div>
      </div>
    </Section>
  );
}
