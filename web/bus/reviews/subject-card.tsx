import type { LucideIcon } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import { Facts } from "../../ui/list.tsx";

interface SubjectCardProps {
  icon: LucideIcon;
  /** The title as plain text. */
  name: string;
  title?: ReactNode;
  facts: ReactNode;
  badge?: ReactNode;
}

/** Something to decide looks the same in Needs you and in its room. */
export function SubjectCard({
  icon: Icon,
  name,
  title = name,
  facts,
  badge,
  children,
}: PropsWithChildren<SubjectCardProps>) {
  return (
    <article aria-label={name} className="card @container p-4">
      <div className="flex items-start gap-3">
        <span className="mt-0.5 grid size-9 shrink-0 place-items-center rounded-lg border bg-wash/50 text-muted">
          <Icon />
        </span>
        <div className="min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-2">
            <h2 className="min-w-0 text-[15px] leading-snug font-semibold">{title}</h2>
            {badge}
          </div>
          <Facts>{facts}</Facts>
        </div>
      </div>
      <div className="mt-3 space-y-3 @md:pl-12">{children}</div>
    </article>
  );
}
