// What other features' pages add to lead to a chat. The chat's own code loads when one is opened.
import { useNavigate } from "@tanstack/react-router";
import { Sparkles } from "lucide-react";
import { lazy, type PropsWithChildren, use } from "react";
import { useAddress } from "../ui/address.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { HiddenAt } from "../ui/navigation.tsx";
import { Part } from "../ui/part.tsx";
import { Split } from "../ui/split.tsx";
import { Skeleton } from "../ui/states.tsx";

const ItemChat = lazy(() => import("./item-chat.tsx"));
const Describing = lazy(() => import("./describing.tsx"));

const useIsHidden = () => use(HiddenAt)("/chats") !== undefined;

function ChatButton(props: { onPress(): void; "aria-expanded"?: boolean }) {
  if (useIsHidden()) return null;
  return (
    <Button icon={Sparkles} label="Chat" {...props}>
      <span className="max-md:hidden">Chat</span>
    </Button>
  );
}

export function ChatLink({ with: search }: { with: { artifact?: string; agent?: string } }) {
  const navigate = useNavigate();
  return <ChatButton onPress={() => navigate({ to: "/chats/new", search })} />;
}

function usePanel() {
  const [search, choose] = useAddress<"chat">();
  const isOpen = search.chat === true;
  return { isOpen, toggle: () => choose({ chat: !isOpen || undefined }) };
}

/** Opens and closes the panel of `BesideChat`. */
export function ChatToggle() {
  const { isOpen, toggle } = usePanel();
  return <ChatButton aria-expanded={isOpen} onPress={toggle} />;
}

/** Puts the reader's own chat about an item beside its page. */
export function BesideChat({ item, children }: PropsWithChildren<{ item: { id: string; kind: string } | undefined }>) {
  const { isOpen, toggle } = usePanel();
  const side = !useIsHidden() && isOpen && item && (
    <Part>
      <ItemChat item={item} onClose={toggle} />
    </Part>
  );
  return (
    <Split name="page" usualPercent={60} showsSide side={side}>
      {children}
    </Split>
  );
}

/** Has the assistant make a table or a widget from a few words. */
export function Describe({ noun }: { noun: "table" | "widget" }) {
  if (useIsHidden()) return null;
  const trigger = (
    <Button icon={Sparkles} label={`Describe a ${noun}`}>
      <span className="max-md:hidden">Describe</span>
    </Button>
  );
  return (
    <Dialog title={`Describe a ${noun}`} trigger={trigger}>
      {(close) => (
        <Part meanwhile={<Skeleton />}>
          <Describing noun={noun} onCancel={close} />
        </Part>
      )}
    </Dialog>
  );
}
