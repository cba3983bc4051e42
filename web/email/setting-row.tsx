import type { PropsWithChildren } from "react";
import { Badge } from "../ui/badge.tsx";

type Props = PropsWithChildren<{ title: string; detail: string; isOff?: boolean }>;

export const SettingRow = ({ title, detail, isOff, children }: Props) => (
  <li className="flex flex-wrap items-center gap-x-3 gap-y-2 py-3">
    <div className="min-w-48 flex-1 space-y-0.5">
      <div className="flex items-center gap-2 font-medium">
        {title}
        {isOff && <Badge>Off</Badge>}
      </div>
      <p className="text-[13px] text-muted wrap-anywhere">{detail}</p>
    </div>
    <div className="flex gap-2">{children}</div>
  </li>
);
