import { useNavigate, useSearch } from "@tanstack/react-router";
import { Pencil } from "lucide-react";
import { ChatLink } from "../chats/ways-in.tsx";
import { ItemActions, ItemFacts, VisibilityBadge } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { Banner } from "../ui/notice.tsx";
import { Page, PageHeader } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { useDraft } from "./draft.ts";
import { Editor } from "./editor.tsx";
import { Exporting } from "./exporting.tsx";
import { History } from "./history.tsx";
import { artifact } from "./index.ts";
import { Sharing } from "./sharing.tsx";
import { type Artifact, labelOf } from "./types.ts";
import { ArtifactView, useArtifact } from "./viewer.tsx";

export default function ArtifactPage({ id }: { id: string }) {
  const read = useArtifact(id);
  if (read.data) return <Opened key={read.data.id} item={read.data} loss={read.error?.message} />;
  return (
    <Page title="Artifact" parent={artifact}>
      <Loaded query={read}>{() => null}</Loaded>
    </Page>
  );
}

/** `loss` says why it can no longer be read. What is on the page stays, so that a draft can be copied out. */
function Opened({ item, loss }: { item: Artifact; loss: string | undefined }) {
  const search: { edit?: unknown } = useSearch({ strict: false });
  const navigate = useNavigate();
  const draft = useDraft(item);
  const setEditing = (edit: boolean) => navigate({ to: ".", search: { edit: edit || undefined }, replace: true });
  const banner = loss && <Banner>{loss}</Banner>;

  if (draft.isDirty || (search.edit === true && item.can_edit)) {
    return <Editor {...{ item, draft, banner }} onOpenChange={setEditing} />;
  }
  const actions = (
    <>
      <ChatLink with={{ artifact: item.id }} />
      {item.can_manage && <Sharing item={item} />}
      {item.can_edit && (
        <Button look="primary" icon={Pencil} onPress={() => setEditing(true)}>
          Edit
        </Button>
      )}
    </>
  );
  return (
    <>
      <PageHeader title={item.title} parent={artifact} actions={actions} />
      {banner}
      <div className="flex shrink-0 items-center gap-2 border-b px-4 py-2 md:px-6">
        <div className="min-w-0 flex-1 truncate text-muted">
          <ItemFacts item={item}>
            <span>{labelOf(item)}</span>
          </ItemFacts>
        </div>
        <VisibilityBadge visibility={item.visibility} />
        {item.can_edit && <History item={item} />}
        <Exporting writing={item} />
        <ItemActions kind={artifact} item={item} hideVisibility />
      </div>
      <ArtifactView item={item} />
    </>
  );
}
