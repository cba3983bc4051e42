import { SlidersHorizontal } from "lucide-react";
import type { Output } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { Checkboxes, Select, TextArea, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { Panel } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";

type Policy = Output<"GET /compile-policies/:collection">["policy"];

const AUTONOMIES: [Policy["autonomy"], string][] = [
  ["suggest", "Suggest: everything waits"],
  ["guarded", "Guarded: rewrites wait"],
  ["auto", "Auto: rewrites apply too"],
];

const policyIn = ({ text, ticked }: Values): Policy => ({
  autonomy: text("autonomy") as Policy["autonomy"],
  never_auto: text("never_auto")
    .split("\n")
    .filter((line) => line.trim() !== ""),
  min_confidence: Number(text("min_confidence")) / 100,
  stale_after_days: Number(text("stale_after_days")),
  source_kinds: ticked("source_kinds"),
  page_kinds: ticked("page_kinds"),
});

export function PolicyTab({ collection }: { collection: { id: string; name: string } | undefined }) {
  if (collection) return <PolicyPanel key={collection.id} {...collection} />;
  return (
    <Empty icon={SlidersHorizontal} title="Choose a collection">
      Each collection has its own policy, which says what may happen to its pages unattended.
    </Empty>
  );
}

function PolicyPanel({ id: collection, name }: { id: string; name: string }) {
  const read = useRead(
    "GET /compile-policies/:collection",
    { collection },
    { changedBy: ["knowledge.policy_set", "review"] },
  );
  const save = (values: Values) =>
    write("PATCH /compile-policies/:collection", { collection, ...policyIn(values) }).then(() => toast("Saved."));
  return (
    <Panel
      title={name}
      about="Whatever you choose, only a person replaces a page, rewrites a confirmed one or settles a contradiction."
    >
      <Loaded query={read}>
        {({ policy, review_id, available_source_kinds, available_page_kinds }) => (
          <Form key={JSON.stringify(policy)} submit="Save" action={save}>
            {review_id && <Notice tone="warn">A request to loosen this policy waits in Needs you.</Notice>}
            <Select label="Autonomy" name="autonomy" options={AUTONOMIES} defaultValue={policy.autonomy} />
            <TextArea
              label="Never unattended"
              name="never_auto"
              hint="One phrase a line. A page whose kind, title or label holds one always waits for a person."
              placeholder={"financial commitments\nclient-facing"}
              defaultValue={policy.never_auto.join("\n")}
            />
            <div className="grid gap-4 sm:grid-cols-2">
              <TextField
                label="Least confidence, in percent"
                name="min_confidence"
                hint="A less certain update waits."
                {...{ type: "number", min: 0, max: 100, required: true }}
                defaultValue={Math.round(policy.min_confidence * 100)}
              />
              <TextField
                label="Stale after, in days"
                name="stale_after_days"
                hint="0 is never."
                {...{ type: "number", min: 0, max: 3650, required: true }}
                defaultValue={policy.stale_after_days}
              />
            </div>
            <Checkboxes
              label="Items to read"
              name="source_kinds"
              options={available_source_kinds}
              ticked={policy.source_kinds}
            />
            <Checkboxes
              label="Pages to maintain"
              name="page_kinds"
              options={available_page_kinds}
              ticked={policy.page_kinds}
            />
          </Form>
        )}
      </Loaded>
    </Panel>
  );
}
