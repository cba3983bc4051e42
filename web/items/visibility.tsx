import { Globe, Link2, Lock, UserLock, Users } from "lucide-react";
import type { ReactNode } from "react";
import { write } from "../api/operations.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Select } from "../ui/fields.tsx";
import { Menu, Option } from "../ui/menu.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { inBatches } from "./batches.ts";
import type { Item } from "./kind.ts";

const VISIBILITIES = {
  personal: { label: "Personal", icon: UserLock, detail: "Only its owner" },
  private: { label: "Private", icon: Lock, detail: "Its owner and administrators" },
  workspace: { label: "Workspace", icon: Users, detail: "Every member can read and edit" },
  unlisted: { label: "Unlisted", icon: Link2, detail: "Anyone with the link can read" },
  public: { label: "Public", icon: Globe, detail: "Anyone can read" },
};

type Visibility = Item["visibility"];
const USUAL = ["private", "workspace"] as const;

export function VisibilityBadge({ visibility }: { visibility: Visibility }) {
  const { label, icon } = VISIBILITIES[visibility];
  return (
    <Badge icon={icon} tone={visibility === "public" || visibility === "unlisted" ? "warn" : "plain"}>
      <span className="max-sm:sr-only">{label}</span>
    </Badge>
  );
}

interface MenuProps {
  items: readonly Pick<Item, "id" | "visibility">[];
  options?: readonly Visibility[];
  trigger: ReactNode;
}

export function VisibilityMenu({ items, options = USUAL, trigger }: MenuProps) {
  const current = new Set(items.map(({ visibility }) => visibility));
  async function share(visibility: Visibility) {
    const ids = items.map(({ id }) => id);
    await inBatches(ids, (some) => write("POST /items/share", { ids: some, visibility }));
    toast(`Visibility is now ${visibility}.`);
  }
  return (
    <Menu trigger={trigger} selectionMode="single" selectedKeys={current.size === 1 ? current : []}>
      {options.map((option) => (
        <Option key={option} id={option} {...VISIBILITIES[option]} onAction={() => share(option).catch(toastError)} />
      ))}
    </Menu>
  );
}

/** Says who may see an item, and lets its owner or an administrator change that. */
export function VisibilityControl({
  item,
  options,
}: { item: Pick<Item, "id" | "visibility" | "can_manage"> } & Pick<MenuProps, "options">) {
  const { label, icon } = VISIBILITIES[item.visibility];
  if (!item.can_manage || options?.length === 1) return <VisibilityBadge visibility={item.visibility} />;
  const trigger = (
    <Button icon={icon} label={`Visibility: ${label}`}>
      <span className="max-md:hidden">{label}</span>
    </Button>
  );
  return <VisibilityMenu items={[item]} options={options} trigger={trigger} />;
}

/** For a form that makes an item. Read it with `visibilityIn`. */
export const VisibilityField = () => (
  <Select
    label="Visibility"
    name="visibility"
    options={USUAL.map((option) => [
      option,
      `${VISIBILITIES[option].label}: ${VISIBILITIES[option].detail.toLowerCase()}`,
    ])}
  />
);

export const visibilityIn = (values: { text(name: string): string }) =>
  USUAL.find((option) => option === values.text("visibility"));
