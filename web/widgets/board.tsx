import { useNavigate } from "@tanstack/react-router";
import { ArrowLeft, ArrowRight, Ellipsis, Pencil, Trash2, Users } from "lucide-react";
import { useList, useRead, write } from "../api/operations.ts";
import { pathOf } from "../items/kind.ts";
import { moveToTrash } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { Menu, Option } from "../ui/menu.tsx";
import { toastError } from "../ui/toast.tsx";
import { freshnessOf, type Widget } from "./definition.ts";
import { ShownFigures } from "./figures.tsx";
import { widget as kind } from "./index.ts";

export const useHomeWidgets = () =>
  useList(
    "GET /widgets",
    { on_home: true },
    {
      rows: (page) => page.widgets,
      next: (page, pages) => page.more && { offset: pages.flatMap(({ widgets }) => widgets).length },
      changedBy: ["widget"],
    },
  );

/** The position just past a neighbour, so that a move changes one widget alone. */
function positionPast(widgets: Widget[], index: number, step: 1 | -1): number | undefined {
  const [near, far] = [widgets[index + step], widgets[index + 2 * step]];
  return near && (near.position + (far?.position ?? near.position + 2 * step)) / 2;
}

function WidgetCard({ widget, earlier, later }: { widget: Widget; earlier?: number; later?: number }) {
  const { id, title, type, source, spec, visibility, can_manage } = widget;
  // By what it asks, not by its id: widgets that ask the same share a read, and none outlives its widget.
  const read = useRead("GET /widget-preview", { type, source, spec }, freshnessOf(widget));
  const navigate = useNavigate();
  const moveTo = (position: number | undefined) => ({
    isDisabled: position === undefined,
    onAction: () => write("PATCH /widgets/:id", { id, position }).catch(toastError),
  });
  return (
    <li aria-label={title} className={`card flex min-w-0 flex-col gap-1.5 p-4 ${type === "stat" ? "" : "col-span-2"}`}>
      <div className="-mt-2 -mr-2 flex items-center gap-1.5 text-muted">
        <h3 className="line-clamp-2 min-w-0 text-[13px] font-medium">{title}</h3>
        {visibility === "workspace" && <Users role="img" aria-label="On everyone's Home" className="size-3.5" />}
        <span className="ml-auto flex">
          <Menu trigger={<Button look="quiet" icon={Ellipsis} label={`Options for ${title}`} />}>
            <Option label="Edit" icon={Pencil} onAction={() => navigate({ to: pathOf(kind, id) })} />
            <Option label="Move earlier" icon={ArrowLeft} {...moveTo(earlier)} />
            <Option label="Move later" icon={ArrowRight} {...moveTo(later)} />
            <Option
              label="Remove"
              icon={Trash2}
              isDisabled={!can_manage}
              onAction={() => moveToTrash([widget]).catch(toastError)}
            />
          </Menu>
        </span>
      </div>
      <ShownFigures label={title} read={read} />
    </li>
  );
}

export const WidgetBoard = ({ widgets }: { widgets: Widget[] }) => (
  <ul className="grid grid-cols-2 gap-3 lg:grid-cols-4">
    {widgets.map((widget, index) => (
      <WidgetCard
        key={widget.id}
        widget={widget}
        earlier={positionPast(widgets, index, -1)}
        later={positionPast(widgets, index, 1)}
      />
    ))}
  </ul>
);
