import { Check, ChevronRight, type LucideIcon } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import {
  Menu as AriaMenu,
  MenuItem,
  type MenuItemProps,
  type MenuProps,
  MenuTrigger,
  Popover,
  SubmenuTrigger,
  Text,
} from "react-aria-components";

/** Hangs from the button that opened it. */
export const Floating = ({ children }: PropsWithChildren) => (
  <Popover
    placement="bottom start"
    offset={6}
    className="card flex w-72 max-w-[calc(100vw-1.5rem)] flex-col overflow-clip shadow-float"
  >
    {children}
  </Popover>
);

export const Options = (props: MenuProps<object>) => (
  <AriaMenu {...props} className="max-h-72 min-h-0 overflow-y-auto p-1.5 outline-none" />
);

export const Menu = ({ trigger, ...props }: MenuProps<object> & { trigger: ReactNode }) => (
  <MenuTrigger>
    {trigger}
    <Floating>
      <Options {...props} />
    </Floating>
  </MenuTrigger>
);

interface OptionProps extends Pick<MenuItemProps, "id" | "onAction" | "isDisabled"> {
  label: string;
  icon: LucideIcon;
  detail?: string;
  aside?: ReactNode;
}

export const Option = ({ label, icon: Icon, detail, aside, ...props }: OptionProps) => (
  <MenuItem
    {...props}
    textValue={label}
    className="flex cursor-pointer items-center gap-2.5 rounded-lg px-2.5 py-2.5 outline-none data-disabled:cursor-default data-disabled:opacity-50 data-focused:bg-wash md:py-1.5"
  >
    {({ isSelected }) => (
      <>
        {isSelected ? <Check className="text-link" /> : <Icon className="text-muted" />}
        <span className="min-w-0 flex-1">
          <Text slot="label" className={`block truncate ${isSelected ? "font-medium" : ""}`}>
            {label}
          </Text>
          {detail && (
            <Text slot="description" className="block text-xs text-muted">
              {detail}
            </Text>
          )}
        </span>
        <span className="text-xs text-muted tabular-nums">{aside}</span>
      </>
    )}
  </MenuItem>
);

/** Opens beside its menu, so that a pointer on its way down chooses nothing in it. A phone has room only below. */
export const Submenu = ({ children, ...option }: PropsWithChildren<Pick<OptionProps, "label" | "icon">>) => (
  <SubmenuTrigger>
    <Option {...option} aside={<ChevronRight />} />
    <Popover
      placement={matchMedia("(width >= 48rem)").matches ? "end top" : "bottom end"}
      className="card flex w-52 flex-col overflow-clip shadow-float"
    >
      <Options>{children}</Options>
    </Popover>
  </SubmenuTrigger>
);
