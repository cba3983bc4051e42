import { useRead, write } from "../api/operations.ts";
import { ItemFormPage } from "../items/parts.ts";
import { WidgetFields, widgetIn } from "./fields.tsx";
import { widget } from "./index.ts";

export default function WidgetPage({ id }: { id: string }) {
  const read = useRead("GET /widgets/:id", { id }, { changedBy: ["widget", "collection"] });
  return (
    <ItemFormPage
      kind={widget}
      read={read}
      save={(values, version) => write("PATCH /widgets/:id", { id, version, ...widgetIn(values) })}
    >
      {(from) => <WidgetFields from={from} />}
    </ItemFormPage>
  );
}
