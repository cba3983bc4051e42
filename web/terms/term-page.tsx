import { useRead, write } from "../api/operations.ts";
import { ItemFormPage } from "../items/parts.ts";
import { TermFields, termIn } from "./fields.tsx";
import { term } from "./index.ts";

export default function TermPage({ id }: { id: string }) {
  const read = useRead("GET /terms/:id", { id }, { changedBy: ["term", "collection"] });
  return (
    <ItemFormPage
      kind={term}
      read={read}
      save={(values, version) => write("PATCH /terms/:id", { id, version, ...termIn(values) })}
    >
      {(from) => <TermFields entry={from} />}
    </ItemFormPage>
  );
}
