import { Pencil, Plus } from "lucide-react";
import { useRead, write } from "../api/operations.ts";
import { ContextMeter } from "../chats/meter.tsx";
import { BesideChat, ChatToggle } from "../chats/ways-in.tsx";
import { ItemActions, ItemFacts, ItemForm } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Page, Section } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { collection } from "./index.ts";
import { AddItems, KindCard } from "./kind-card.tsx";
import { type Collection, CollectionFields, collectionIn, fileableKinds, sizeInWords } from "./parts.tsx";

export default function CollectionPage({ id }: { id: string }) {
  const read = useRead("GET /collections/:id", { id });
  const actions = read.data && (
    <>
      <ChatToggle />
      <Edit shown={read.data} />
      <ItemActions kind={collection} item={read.data} />
    </>
  );
  return (
    <BesideChat item={read.data}>
      <Page title={read.data?.name ?? "Collection"} parent={collection} actions={actions}>
        <Loaded query={read}>{(shown) => <Contents shown={shown} />}</Loaded>
      </Page>
    </BesideChat>
  );
}

function Contents({ shown }: { shown: Collection }) {
  const held = fileableKinds().filter(({ name }) => shown.counts[name]);
  const others = fileableKinds().filter((kind) => !held.includes(kind));
  return (
    <>
      <div className="mb-6 space-y-1">
        {shown.description && <p className="max-w-prose whitespace-pre-line">{shown.description}</p>}
        <ItemFacts item={shown}>
          <span>{sizeInWords(shown)}</span>
        </ItemFacts>
        {shown.item_count > 0 && <ContextMeter tokens={shown.tokens} />}
      </div>
      <div className="grid items-start gap-4 empty:hidden lg:grid-cols-2">
        {held.map((kind) => (
          <KindCard key={kind.name} kind={kind} within={shown} />
        ))}
      </div>
      {others.length > 0 && (
        <Section title={held.length > 0 ? "Add other things" : "Add the first thing"}>
          <div className="flex flex-wrap gap-2">
            {others.map((kind) => (
              <AddItems
                key={kind.name}
                kind={kind}
                within={shown}
                trigger={
                  <Button icon={Plus} label={`Add from ${kind.label}`}>
                    {kind.label}
                  </Button>
                }
              />
            ))}
          </div>
        </Section>
      )}
      <p className="text-[13px] text-muted">
        Each member sees here only what they could see anyway: filing an item does not share it.
      </p>
    </>
  );
}

const Edit = ({ shown }: { shown: Collection }) => (
  <Dialog title="Edit the collection" trigger={<Button icon={Pencil} label="Rename or describe" />}>
    {(close) => (
      <ItemForm
        item={shown}
        submit="Save"
        onCancel={close}
        action={(values, version) =>
          write("PATCH /collections/:id", { id: shown.id, version, ...collectionIn(values) }).then(close)
        }
      >
        {(from) => <CollectionFields from={from} />}
      </ItemForm>
    )}
  </Dialog>
);
