import { BookOpenCheck, ListChecks, Play, Scale, SlidersHorizontal } from "lucide-react";
import { useState } from "react";
import { write } from "../api/operations.ts";
import { CollectionPicker, useCollections } from "../items/parts.ts";
import { NoModel } from "../runs/no-model.tsx";
import { useAddress } from "../ui/address.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Checkbox, Select } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { Segments } from "../ui/segments.tsx";
import { Skeleton } from "../ui/states.tsx";
import { BriefsTab } from "./briefs.tsx";
import { CompiledTab } from "./compiled.tsx";
import { ReviewTab, useConflicts } from "./conflicts.tsx";
import { PolicyTab } from "./policy.tsx";

const TABS = [
  { id: "review", label: "Review", icon: Scale },
  { id: "compiled", label: "Compiled", icon: BookOpenCheck },
  { id: "briefs", label: "Briefs", icon: ListChecks },
  { id: "policy", label: "Policy", icon: SlidersHorizontal },
] as const;
type Tab = (typeof TABS)[number]["id"];

export default function KnowledgePage() {
  const [address, choose] = useAddress<"tab" | "collection">();
  const collections = useCollections();
  const picked = typeof address.collection === "string" ? address.collection : undefined;
  const conflicts = useConflicts({ collection: picked });
  const waiting = conflicts.data?.length;

  // It opens on whatever waits for a person, and stays there when the last of that is decided.
  const [opening, setOpening] = useState<Tab>();
  if (!opening && !conflicts.isPending) setOpening(waiting ? "review" : "compiled");
  const tab = TABS.find(({ id }) => id === address.tab)?.id ?? opening;
  const count = `${waiting}${conflicts.hasNextPage ? "+" : ""}`;
  const options = TABS.map((each) =>
    each.id === "review" && waiting ? { ...each, label: `Review (${count})` } : each,
  );

  async function compile({ text, ticked }: Values) {
    const collection = text("collection");
    await write("POST /knowledge-passes", { collection, reread: ticked("reread").length > 0 });
    choose({ tab: "briefs", collection });
  }
  const action = (
    <Dialog
      title="Compile a collection"
      trigger={
        <Button look="primary" icon={Play}>
          Compile
        </Button>
      }
    >
      {(close) =>
        collections.length === 0 ? (
          <Notice action={<ButtonLink to="/collections">Collections</ButtonLink>}>
            First file some items in a collection.
          </Notice>
        ) : (
          <Form submit="Start" onCancel={close} action={(values) => compile(values).then(close)}>
            <NoModel />
            <Select
              label="Collection"
              name="collection"
              hint="A model reads what is new or changed in it. A shared collection compiles only its shared items."
              options={collections.map(({ id, name }) => [id, name] as const)}
              defaultValue={picked}
            />
            <Checkbox name="reread">Read unchanged items too</Checkbox>
          </Form>
        )
      }
    </Dialog>
  );

  const only = collections.length === 1 ? collections[0] : undefined;
  return (
    <Page title="Knowledge" actions={action}>
      <div className="space-y-4">
        <div className="flex flex-wrap items-center gap-2 [&>button]:min-h-9">
          <Segments label="View" options={options} value={tab ?? "review"} onChange={(id) => choose({ tab: id })} />
          <CollectionPicker
            picked={picked ? [picked] : []}
            whenNone={tab === "policy" ? (only?.name ?? "Choose a collection") : undefined}
            onChange={([collection]) => choose({ collection })}
          />
        </div>
        {!tab && <Skeleton />}
        {tab === "review" && <ReviewTab list={conflicts} />}
        {tab === "compiled" && <CompiledTab />}
        {tab === "briefs" && <BriefsTab collection={picked} />}
        {tab === "policy" && <PolicyTab collection={collections.find(({ id }) => id === picked) ?? only} />}
      </div>
    </Page>
  );
}
