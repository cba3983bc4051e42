import { type ComponentProps, useState } from "react";
import { hasCode } from "../api/client.ts";
import { Notice } from "../ui/notice.tsx";
import { Loaded } from "../ui/states.tsx";

/** `Loaded` for an item's form. One that was typed in stays when its item goes, so that the text can be copied out. */
export function LoadedItem<Row>({ query, children }: ComponentProps<typeof Loaded<Row>>) {
  const [isTypedIn, setTypedIn] = useState(false);
  const isLost = isTypedIn && hasCode(query.error, "not_found");
  return (
    <div className="space-y-4" onChange={() => setTypedIn(true)}>
      {isLost && (
        <Notice tone="warn">Not found. It was deleted, or is no longer shared with you. Copy what you need.</Notice>
      )}
      <Loaded query={isLost ? { ...query, error: null } : query}>{children}</Loaded>
    </div>
  );
}
