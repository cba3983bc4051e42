import type { ReactNode } from "react";
import type { ItemKind } from "../feature.ts";
import type { Values } from "../ui/form.tsx";
import { Page } from "../ui/page.tsx";
import { toast } from "../ui/toast.tsx";
import { inWords } from "../ui/words.ts";
import { ItemForm } from "./item-form.tsx";
import { ItemActions, ItemFacts } from "./item-views.tsx";
import type { Item } from "./kind.ts";
import { LoadedItem } from "./loaded-item.tsx";

interface FormPageProps<Row> {
  kind: ItemKind;
  read: Parameters<typeof LoadedItem<Row>>[0]["query"];
  save(values: Values, version: number): Promise<unknown>;
  children(from: Row): ReactNode;
}

/** The page of an item that is a few fields. */
export function ItemFormPage<Row extends Omit<Item, "collections">>({
  kind,
  read,
  save,
  children,
}: FormPageProps<Row>) {
  const { data } = read;
  return (
    <Page
      title={data?.title ?? inWords(kind.noun)}
      parent={kind}
      actions={data && <ItemActions kind={kind} item={data} />}
    >
      <LoadedItem query={read}>
        {(item) => (
          <div className="mx-auto max-w-2xl space-y-3">
            <div className="card p-4 md:p-5">
              <ItemForm
                item={item}
                submit="Save"
                action={(values, version) => save(values, version).then(() => toast("Saved."))}
              >
                {children}
              </ItemForm>
            </div>
            <ItemFacts item={item} />
          </div>
        )}
      </LoadedItem>
    </Page>
  );
}
