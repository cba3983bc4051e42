import { type PropsWithChildren, useState } from "react";
import type { Review } from "../../feature.ts";
import { Button } from "../../ui/button.tsx";
import { TextArea } from "../../ui/fields.tsx";
import { Form } from "../../ui/form.tsx";

interface Choice extends Pick<Review["choices"][number], "label" | "takes_note"> {
  decide(note?: string): Promise<unknown>;
}

/** One click decides, unless the choice takes a note. The first is the usual one; children go after it. */
export function Choices({ choices, children }: PropsWithChildren<{ choices: Choice[] }>) {
  const [writingFor, setWritingFor] = useState<string>();
  const close = () => setWritingFor(undefined);
  // Looked up each time, so that the note goes with the version that is shown now.
  const chosen = choices.find(({ label }) => label === writingFor);
  if (chosen) {
    return (
      <Form submit={chosen.label} onCancel={close} action={(values) => chosen.decide(values.text("note")).then(close)}>
        <TextArea label="Your note" name="note" maxLength={4000} autoFocus />
      </Form>
    );
  }
  const [first, ...others] = choices.map(({ label, takes_note, decide }, index) => (
    <Button
      key={label}
      look={index === 0 ? "primary" : "plain"}
      {...(takes_note ? { onPress: () => setWritingFor(label) } : { action: () => decide() })}
    >
      {label}
    </Button>
  ));
  return (
    <div className="flex flex-wrap items-center gap-2">
      {first}
      {children}
      {others}
    </div>
  );
}
