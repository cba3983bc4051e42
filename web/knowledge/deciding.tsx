import { Pencil } from "lucide-react";
import { useState } from "react";
import { write } from "../api/operations.ts";
import { Choices } from "../bus/reviews/choices.tsx";
import { Button } from "../ui/button.tsx";
import { TextArea } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { Comparison, type Conflict } from "./comparison.tsx";

/** Both texts, and the choices between them. */
export function Deciding({ conflict }: { conflict: Conflict }) {
  const { id, version, reason, recommendation, is_behind, choices = [] } = conflict;
  const [isRewording, setRewording] = useState(false);
  const decide = (decision: "accept" | "keep", text?: string) =>
    write("POST /knowledge-conflicts/:id/resolve", { id, version, decision, text });
  const recommended = choices.find(({ decision }) => decision === recommendation?.decision);
  return (
    <>
      {conflict.kind === "held" && <p className="text-muted">{reason}</p>}
      <Comparison conflict={conflict} />
      {is_behind && <Notice tone="warn">The page was rewritten after this was drafted. Accepting undoes that.</Notice>}
      {recommendation && (
        <Notice>
          {recommendation.recommended_by} recommends “{recommended?.label}”. {recommendation.note}
        </Notice>
      )}
      {isRewording ? (
        <Form
          submit="Accept my wording"
          onCancel={() => setRewording(false)}
          action={(values) => decide("accept", values.text("text"))}
        >
          <TextArea label="Your wording" name="text" defaultValue={conflict.draft_text} required autoFocus />
        </Form>
      ) : (
        <Choices choices={choices.map(({ label, decision }) => ({ label, decide: () => decide(decision) }))}>
          <Button icon={Pencil} onPress={() => setRewording(true)}>
            Reword
          </Button>
        </Choices>
      )}
    </>
  );
}
