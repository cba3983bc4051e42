import { useState } from "react";
import { useRead } from "../api/operations.ts";
import { CollectionPicker, useCollections } from "../items/collection-picker.tsx";
import { toastError } from "../ui/toast.tsx";
import { useLimits } from "./chat.ts";
import { ContextMeter, shareInWords } from "./meter.tsx";

interface MaterialProps {
  picked: string[];
  onPick(ids: string[]): unknown;
  isTeam: boolean;
}

/** The collections that a chat works from, and how much of the window they take together. */
export function Material({ picked: saved, onPick, isTeam }: MaterialProps) {
  const limits = useLimits();
  // A second pick can come before the first is saved.
  const [unsaved, setUnsaved] = useState<string[]>();
  const known = useCollections();
  // One that was deleted, or is another member's own, is not read and has no name to show.
  const picked = known.filter(({ id }) => (unsaved ?? saved).includes(id));
  const collections = picked.map(({ id }) => id);
  const size = useRead("GET /collection-size", { collections }, { enabled: picked.length > 0, keepPrevious: true });
  const unread = picked.filter(({ visibility }) => isTeam && visibility !== "workspace");

  async function pick(ids: string[]) {
    setUnsaved(ids);
    await Promise.resolve(onPick(ids)).catch(toastError);
    setUnsaved((latest) => (latest === ids ? undefined : latest));
  }
  return (
    <>
      <CollectionPicker
        look="quiet"
        isMultiple
        whenNone="Collections"
        picked={collections}
        onChange={pick}
        asideOf={({ tokens, visibility }) =>
          isTeam && visibility !== "workspace" ? "Private" : limits && shareInWords(tokens, limits.context_tokens)
        }
      />
      <span className="space-y-1 px-2 py-1 empty:hidden">
        {picked.length > 0 && size.data && <ContextMeter tokens={size.data.tokens} />}
        {unread.length > 0 && (
          <span className="block text-xs text-warn">
            Private, so not read here: {unread.map(({ name }) => name).join(", ")}
          </span>
        )}
      </span>
    </>
  );
}
