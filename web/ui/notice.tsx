import { CircleAlert, Info, type LucideIcon } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import { TONES, type Tone } from "./badge.tsx";

type NoticeProps = PropsWithChildren<{ tone?: Tone; icon?: LucideIcon; action?: ReactNode }>;

export function Notice({ tone = "plain", icon, action, children }: NoticeProps) {
  const Icon = icon ?? (tone === "bad" ? CircleAlert : Info);
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={`flex items-center gap-2.5 rounded-lg px-3 py-2 text-[13px] ${TONES[tone]}`}
    >
      <Icon />
      {/* On a phone, a button beside a long text would squeeze it into a column. */}
      <div className="flex min-w-0 flex-1 items-center gap-x-2.5 gap-y-2 max-md:flex-wrap">
        <p className="min-w-0 grow">{children}</p>
        {action}
      </div>
    </div>
  );
}

/** Across the top of every page, for as long as something is not as usual. */
export const Banner = (props: NoticeProps) => (
  <div className="shrink-0 border-b *:rounded-none *:px-4 md:*:px-6">
    <Notice tone="warn" {...props} />
  </div>
);
