import { useBlocker, useNavigate } from "@tanstack/react-router";
import { Sparkles } from "lucide-react";
import { useState } from "react";
import { write } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import { Confirm } from "../../ui/dialog.tsx";
import { NameField, TextArea } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Section } from "../../ui/page.tsx";
import { toast } from "../../ui/toast.tsx";
import { withHiddenShown } from "../code.ts";
import { CodeField } from "./code-field.tsx";
import { Describing, type Draft } from "./describing.tsx";
import { Trial } from "./trial.tsx";
import { Versions } from "./versions.tsx";
import { asField, BLANK, codeOf, differ, type Saved, type Writing, writingOf } from "./writing.ts";

/** What has been typed, and the version that it began from. Until something is, the page follows what is saved. */
type Edit = Writing & { basedOn: number };

export function Editor({ saved }: { saved?: Saved }) {
  const navigate = useNavigate();
  const [edit, setEdit] = useState<Edit>();
  const [beforeDraft, setBeforeDraft] = useState<Edit>();
  const [sample, setSample] = useState("");
  const stored = { ...(saved ? writingOf(saved) : BLANK), basedOn: saved?.version ?? 0 };
  const writing = edit ?? stored;
  const change = (fields: Partial<Edit>) => setEdit({ ...writing, ...fields });

  useBlocker({
    disabled: !differ(writing, stored),
    shouldBlockFn: () => !confirm("Leave, and lose what is not saved?"),
  });

  function show(next: Edit | undefined) {
    setEdit(next);
    setBeforeDraft(undefined);
  }
  function takeDraft(draft: Draft) {
    const drafted = writingOf({ ...draft, source: withHiddenShown(draft.source) });
    setBeforeDraft(writing);
    change({ ...drafted, name: writing.name || draft.name, draftId: draft.id });
    setSample(asField(draft.sample_input));
  }
  async function save() {
    const { name: typed, description, draftId: draft_id, basedOn: expected_version } = writing;
    const definition = { name: typed, description, ...codeOf(writing), draft_id, expected_version };
    const { name, version } = await write("POST /functions", definition);
    toast(`${name} is saved as version ${version}.`);
    if (saved) show(undefined);
    else await navigate({ to: `/tools/forge/${name}`, ignoreBlocker: true, replace: true });
  }
  async function remove() {
    await write("DELETE /functions/:name", { name: stored.name });
    await navigate({ to: "/tools", ignoreBlocker: true });
  }
  const deletion = saved && (
    <Confirm verb="Delete" what={saved.name} action={remove}>
      Its versions go too, and nobody can call it any more. To keep it, switch it off instead.
    </Confirm>
  );

  return (
    <div className="grid items-start gap-8 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
      <div className="min-w-0 space-y-8">
        <Describing source={writing.source === BLANK.source ? undefined : writing.source} onUse={takeDraft} />
        <Section title="Function">
          <div className="card p-4">
            <Form submit={saved ? "Save" : "Save as a tool"} action={save} beside={deletion}>
              {beforeDraft && (
                <Notice icon={Sparkles} action={<Button onPress={() => show(beforeDraft)}>Undo</Button>}>
                  A model wrote this. Read it before you run or save it.
                </Notice>
              )}
              <Fields writing={writing} isNamed={saved !== undefined} change={change} />
              {writing.basedOn !== stored.basedOn && (
                <Notice
                  tone="warn"
                  action={
                    <>
                      <Button onPress={() => show(undefined)}>Load it</Button>
                      <Button onPress={() => change({ basedOn: stored.basedOn })}>Keep mine</Button>
                    </>
                  }
                >
                  Version {stored.basedOn} was saved meanwhile.
                </Notice>
              )}
            </Form>
          </div>
        </Section>
      </div>
      <div className="min-w-0 space-y-8">
        <Trial writing={writing} sample={sample} onSample={setSample} />
        {saved && <Versions saved={saved} />}
      </div>
    </div>
  );
}

interface FieldsProps {
  writing: Writing;
  isNamed: boolean;
  change(fields: Partial<Writing>): void;
}

const Fields = ({ writing, isNamed, change }: FieldsProps) => (
  <>
    {!isNamed && (
      <NameField autoFocus={false} value={writing.name} onChange={({ target }) => change({ name: target.value })} />
    )}
    <TextArea
      label="Description"
      hint="What it does and when to call it. A model has nothing else to go by."
      value={writing.description}
      onChange={({ target }) => change({ description: target.value })}
      maxLength={2000}
      required
    />
    <CodeField
      label="Source"
      hint="Plain JavaScript, with fetch and console.log. It has no files, modules or secrets."
      value={writing.source}
      onChange={(source) => change({ source })}
      required
    />
    <CodeField
      label="Arguments"
      placeholder='{ "properties": { "iban": { "type": "string" } }, "required": ["iban"] }'
      hint="As a JSON Schema. Without one, it takes any."
      value={writing.schema}
      onChange={(schema) => change({ schema })}
    />
  </>
);
