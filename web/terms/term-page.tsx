import { useRead, write } from "../api/operations.ts";
import { ItemActions, ItemFacts, ItemForm } from "../items/parts.ts";
import type { Values } from "../ui/form.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { TermFields, termIn } from "./fields.tsx";
import { term } from "./index.ts";

export default function TermPage({ id }: { id: string }) {
  const read = useRead("GET /terms/:id", { id }, { changedBy: ["term", "collection"] });
  async function save(values: Values, version: number) {
    await write("PATCH /terms/:id", { id, version, ...termIn(values) });
    toast("Saved.");
  }
  return (
    <Page
      title={read.data?.term ?? "Term"}
      parent={term}
      actions={read.data && <ItemActions kind={term} item={read.data} />}
    >
      <Loaded query={read}>
        {(entry) => (
          <div className="mx-auto max-w-2xl space-y-3">
            <div className="card p-4 md:p-5">
              <ItemForm item={entry} submit="Save" action={save}>
                {(from) => <TermFields entry={from} />}
              </ItemForm>
            </div>
            <ItemFacts item={entry} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
