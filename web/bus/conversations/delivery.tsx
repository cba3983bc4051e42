import { Check, CheckCheck, CircleAlert, Reply, TimerOff } from "lucide-react";
import { Badge } from "../../ui/badge.tsx";
import type { Message } from "./log.ts";

function DeliveryBadge({ delivery, isSeen }: { delivery: Message["delivery"]; isSeen: boolean }) {
  if (delivery === "replied")
    return (
      <Badge tone="good" icon={Reply}>
        Answered
      </Badge>
    );
  if (delivery === "expired")
    return (
      <Badge tone="bad" icon={TimerOff}>
        Expired
      </Badge>
    );
  if (delivery === "acked") return <Badge icon={CheckCheck}>Handled</Badge>;
  return isSeen ? <Badge icon={CheckCheck}>Seen</Badge> : <Badge icon={Check}>Sent</Badge>;
}

/** What became of a direct message, and what its recipient has reported so far. */
export function Delivery({ message: { delivery, seen_at, progress = [], error, to } }: { message: Message }) {
  if (delivery === null) return null;
  return (
    <div className="flex flex-col items-start gap-1.5 text-[13px] text-muted">
      {progress.length > 0 && (
        <p className="border-l-2 border-edge pl-3 whitespace-pre-line">
          {progress.map((line) => `${to}: ${line}`).join("\n")}
        </p>
      )}
      {error && (
        <p className="flex items-center gap-1.5 text-warn">
          <CircleAlert /> {error}
        </p>
      )}
      <DeliveryBadge delivery={delivery} isSeen={seen_at !== null} />
    </div>
  );
}
