import { Paperclip } from "lucide-react";
import type { Output } from "../api/client.ts";
import { SelectItem, VisibilityBadge } from "../items/parts.ts";
import { CoverLink, Facts } from "../ui/list.tsx";
import { Time } from "../ui/time.tsx";
import { SOURCES } from "./sources.ts";

type Message = Output<"GET /inbound-messages">["messages"][number];

/** Not an `ItemRow`: what matters here is who sent it and when, and not who keeps it. */
export function MessageRow({ message }: { message: Message }) {
  const { id, title, subject, preview, from, read, attachments, collections } = message;
  const { label, icon: Icon } = SOURCES[message.source];
  return (
    <li className="relative flex items-center gap-3 px-4 py-3 hover:bg-wash/50 has-[[data-selects]:checked]:bg-action/6">
      <SelectItem item={message} />
      <Icon className={`max-sm:hidden ${read ? "text-muted" : "text-link"}`} />
      <div className="min-w-0 flex-1 space-y-0.5">
        <div className={`flex items-center gap-2 ${read ? "" : "font-semibold"}`}>
          {!read && <span role="img" aria-label="Unread" className="size-2 shrink-0 rounded-full bg-action" />}
          <span className="truncate">
            <CoverLink to={`/incoming/${id}`}>{title}</CoverLink>
          </span>
          {attachments.length > 0 && <Paperclip role="img" aria-label="Has attachments" className="text-muted" />}
        </div>
        {(subject || preview !== title) && <div className="truncate text-[13px] text-muted">{preview}</div>}
        <div className="truncate text-muted">
          <Facts>
            <span>{label}</span>
            <Time at={message.received_at} />
            {from && <bdi>{from}</bdi>}
            {collections.length > 0 && <span>{collections.join(", ")}</span>}
          </Facts>
        </div>
      </div>
      <VisibilityBadge visibility={message.visibility} />
    </li>
  );
}
