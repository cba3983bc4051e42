import { ClipboardList, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { write } from "../api/operations.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextArea, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { List, Row } from "../ui/list.tsx";
import { Section } from "../ui/page.tsx";
import { EmptyRow } from "../ui/states.tsx";
import { AssertionFields, assertionInWords } from "./assertion-fields.tsx";
import { type Case, type Suite, TARGETS } from "./words.tsx";

const checksOf = ({ expected, rubric, assertions }: Case, suite: Suite) =>
  [
    expected && `Agrees with: ${expected}`,
    (rubric || suite.rubric) && "Meets the rubric",
    ...assertions.map(assertionInWords),
  ].filter(Boolean);

export function Cases({ suite }: { suite: Suite }) {
  const adding = (
    <div className="flex gap-2">
      <Dialog title="Paste cases" isWide trigger={<Button icon={ClipboardList}>Paste many</Button>}>
        {(close) => <PasteForm suite={suite} close={close} />}
      </Dialog>
      <Dialog title="New case" isWide trigger={<Button icon={Plus}>New case</Button>}>
        {(close) => <CaseForm suite={suite} close={close} />}
      </Dialog>
    </div>
  );
  return (
    <Section title="Cases" aside={adding}>
      {suite.cases.length === 0 && (
        <EmptyRow>None yet. Write one, paste many, or have an agent call add_eval_cases.</EmptyRow>
      )}
      <List>
        {suite.cases.map((each, index) => (
          <Row
            key={each.id}
            lead={<span className="min-w-5 text-[13px] text-muted tabular-nums">{index + 1}</span>}
            title={each.name || each.input}
            detail={
              checksOf(each, suite).join(" · ") || <span className="text-bad">Nothing to check, so it fails</span>
            }
          >
            <Dialog
              title="Edit case"
              isWide
              trigger={<Button look="quiet" icon={Pencil} label={`Edit case ${index + 1}`} />}
            >
              {(close) => <CaseForm suite={suite} stored={each} close={close} />}
            </Dialog>
          </Row>
        ))}
      </List>
    </Section>
  );
}

interface FormProps {
  suite: Suite;
  close(): void;
}

function CaseForm({ suite: { id, target }, stored, close }: FormProps & { stored?: Case }) {
  const [assertions, setAssertions] = useState(stored?.assertions ?? []);
  async function save({ text }: Values) {
    const texts = { name: text("name"), expected: text("expected").trim(), rubric: text("rubric").trim() };
    const given = { ...texts, input: text("input"), assertions };
    if (stored) await write("PUT /evals/:id/cases/:case_id", { id, case_id: stored.id, ...given });
    else await write("POST /evals/:id/cases", { id, cases: [given] });
    close();
  }
  const removal = stored && (
    <span className="ml-auto">
      <Button look="danger" action={() => write("DELETE /evals/:id/cases/:case_id", { id, case_id: stored.id })}>
        Delete
      </Button>
    </span>
  );
  return (
    <Form submit={stored ? "Save" : "Add"} action={save} onCancel={close} beside={removal}>
      <TextArea
        label="Input"
        name="input"
        hint={TARGETS[target].input}
        defaultValue={stored?.input}
        required
        autoFocus
      />
      <div className="grid gap-4 md:grid-cols-2">
        <TextArea
          label="Reference answer"
          name="expected"
          hint="For the judge. Optional."
          defaultValue={stored?.expected}
        />
        <TextArea label="Rubric" name="rubric" hint="Besides the suite's. Optional." defaultValue={stored?.rubric} />
      </div>
      <AssertionFields target={target} assertions={assertions} onChange={setAssertions} />
      <TextField label="Name" name="name" placeholder="Its input" defaultValue={stored?.name} maxLength={200} />
    </Form>
  );
}

function casesIn(pasted: string) {
  if (/^\s*\[\s*\{/.test(pasted)) return JSON.parse(pasted);
  return pasted
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => line.split("\t").map((cell) => cell.trim()))
    .map(([input, expected]) => ({ input, expected }));
}

const PasteForm = ({ suite: { id }, close }: FormProps) => (
  <Form
    submit="Add"
    onCancel={close}
    action={async ({ text }) => write("POST /evals/:id/cases", { id, cases: casesIn(text("cases")) }).then(close)}
  >
    <TextArea
      label="Cases"
      name="cases"
      hint="One on each line: the input, a tab and the reference answer, as a spreadsheet copies two columns. Or a JSON list of {input, expected, rubric, assertions}."
      required
      autoFocus
    />
  </Form>
);
