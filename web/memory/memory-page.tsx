import { useRead, write } from "../api/operations.ts";
import { ItemFormPage } from "../items/parts.ts";
import { MemoryFields, memoryIn } from "./fields.tsx";
import { memory } from "./index.ts";

export default function MemoryPage({ id }: { id: string }) {
  const read = useRead("GET /memories/:id", { id }, { changedBy: ["memory"] });
  return (
    <ItemFormPage
      kind={memory}
      read={read}
      save={(values, version) => write("PATCH /memories/:id", { id, version, ...memoryIn(values) })}
    >
      {(from) => (
        <>
          <MemoryFields from={from} />
          {from.source && <p className="text-[13px] text-muted">Learned from: {from.source}</p>}
        </>
      )}
    </ItemFormPage>
  );
}
