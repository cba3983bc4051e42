import type { LucideIcon } from "lucide-react";
import type { PropsWithChildren } from "react";

export const TONES = {
  plain: "bg-wash text-muted",
  good: "bg-green/12 text-good",
  warn: "bg-amber/15 text-warn",
  bad: "bg-red/12 text-bad",
};

export type Tone = keyof typeof TONES;

export const Badge = ({
  tone = "plain",
  icon: Icon,
  children,
}: PropsWithChildren<{ tone?: Tone; icon?: LucideIcon }>) => (
  <span
    className={`inline-flex h-5 shrink-0 items-center gap-1 rounded-md px-1.5 text-xs font-medium whitespace-nowrap ${TONES[tone]}`}
  >
    {Icon && <Icon className="size-3" />}
    {children}
  </span>
);
