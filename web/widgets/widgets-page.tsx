import { Describe } from "../chats/ways-in.tsx";
import { pathOf } from "../items/kind.ts";
import { ItemRow, ItemsPage, useItems } from "../items/parts.ts";
import { List } from "../ui/list.tsx";
import { SOURCES, TYPES } from "./definition.ts";
import { widget } from "./index.ts";
import { NewWidget } from "./new-widget.tsx";

export default function WidgetsPage() {
  const items = useItems(widget, "GET /widgets", {}, { rows: (page) => page.widgets });
  return (
    <ItemsPage
      items={items}
      parent={{ label: "Home", to: "/home" }}
      about="A widget is a live number, list or chart on Home. Yours are on your own, and shared ones on everyone's."
      actions={
        <>
          <Describe noun="widget" />
          <NewWidget look="primary" collections={items.filter.collections} />
        </>
      }
    >
      {(widgets) => (
        <List>
          {widgets.map((each) => (
            <ItemRow
              key={each.id}
              item={each}
              to={pathOf(widget, each.id)}
              facts={<span>{`${TYPES[each.type]} from ${SOURCES[each.source].label.toLowerCase()}`}</span>}
            />
          ))}
        </List>
      )}
    </ItemsPage>
  );
}
