import { useNavigate } from "@tanstack/react-router";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, use } from "react";
import { Header, MenuItem, MenuSection } from "react-aria-components";
import { HiddenAt } from "./navigation.tsx";
import { toastError } from "./toast.tsx";

interface Command {
  id?: string;
  label: string;
  icon: LucideIcon;
  keywords?: string[];
  detail?: ReactNode;
  aside?: ReactNode;
  to?: string;
  run?(): unknown;
}

/** A keyword needs three letters, so that the first two still lead to the page of that name. */
const answersTo = ({ label, keywords = [] }: Command, wanted: string) =>
  label.toLowerCase().includes(wanted) || (wanted.length > 2 && keywords.some((word) => word.startsWith(wanted)));

/** A section of the command palette. */
export function Commands({
  title,
  commands,
  matching = "",
}: {
  title: string;
  commands: Command[];
  matching?: string;
}) {
  const navigate = useNavigate();
  const hiddenAt = use(HiddenAt);
  const wanted = matching.replace(/^[@#]/, "").toLowerCase();
  const shown = commands.filter((command) => answersTo(command, wanted) && !(command.to && hiddenAt(command.to)));
  if (shown.length === 0) return null;
  return (
    <MenuSection>
      <Header className="px-2.5 pt-2 pb-1 text-xs font-medium text-muted">{title}</Header>
      {shown.map(({ label, id = label, icon: Icon, detail, aside, to, run }) => (
        <MenuItem
          key={id}
          id={`${title} ${id}`}
          textValue={label}
          onAction={() => Promise.resolve(run ? run() : navigate({ to })).catch(toastError)}
          className="flex cursor-pointer items-center gap-3 rounded-lg px-2.5 py-3 outline-none data-focused:bg-wash md:py-2"
        >
          <Icon className="text-muted" />
          <span className="min-w-0 flex-1">
            <span className="block truncate">{label}</span>
            {detail && <span className="line-clamp-2 text-xs text-muted">{detail}</span>}
          </span>
          <span className="flex items-center gap-2 text-xs text-muted">{aside}</span>
        </MenuItem>
      ))}
    </MenuSection>
  );
}
