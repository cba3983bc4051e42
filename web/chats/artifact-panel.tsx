import { Maximize2, PanelRightOpen, X } from "lucide-react";
import { type PropsWithChildren, useState } from "react";
import { ArtifactView, useArtifact } from "../artifacts/viewer.tsx";
import { useAddress } from "../ui/address.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { SidePanel, Split } from "../ui/split.tsx";
import { Loaded } from "../ui/states.tsx";
import { textIn } from "./chat.ts";

/** The artifact beside a chat. A narrow screen shows one of the two, and `isInFront` says which. */
export function useOpenArtifact() {
  const [search, choose] = useAddress<"artifact">();
  const [isInFront, setInFront] = useState(false);
  const id = textIn(search.artifact);
  /** Opens it without covering the chat. */
  const offer = (artifact: string) => artifact !== id && choose({ artifact });
  return {
    id,
    isInFront,
    offer,
    open(artifact: string) {
      offer(artifact);
      setInFront(true);
    },
    putBehind: () => setInFront(false),
    close() {
      choose({ artifact: undefined });
      setInFront(false);
    },
  };
}

export type ArtifactPanel = ReturnType<typeof useOpenArtifact>;

export const BesideArtifact = ({ panel, children }: PropsWithChildren<{ panel: ArtifactPanel }>) => (
  <Split name="chat" showsSide={panel.isInFront} side={panel.id && <Panel id={panel.id} panel={panel} />}>
    {children}
    {panel.id && <Behind id={panel.id} panel={panel} />}
  </Split>
);

function Panel({ id, panel }: { id: string; panel: ArtifactPanel }) {
  const read = useArtifact(id);
  const actions = (
    <>
      <span className="lg:hidden">
        <Button onPress={panel.putBehind}>Back to the chat</Button>
      </span>
      <ButtonLink look="quiet" to={`/artifacts/${id}`} icon={Maximize2} label="Open its page" />
      <Button look="quiet" icon={X} label="Close the artifact" onPress={panel.close} />
    </>
  );
  return (
    <SidePanel label="Artifact" title={read.data?.title ?? "Artifact"} actions={actions}>
      <Loaded query={read}>{(item) => <ArtifactView item={item} />}</Loaded>
    </SidePanel>
  );
}

const Behind = ({ id, panel }: { id: string; panel: ArtifactPanel }) => (
  <div className="flex shrink-0 border-t px-2 py-1 lg:hidden">
    <Button look="quiet" icon={PanelRightOpen} onPress={() => panel.open(id)}>
      <span className="truncate">Show {useArtifact(id).data?.title ?? "the artifact"}</span>
    </Button>
  </div>
);
