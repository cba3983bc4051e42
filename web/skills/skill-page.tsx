import { useRead, write } from "../api/operations.ts";
import { ItemFormPage } from "../items/parts.ts";
import { SkillFields, skillIn } from "./fields.tsx";
import { skill } from "./index.ts";

export default function SkillPage({ id }: { id: string }) {
  const read = useRead("GET /skills/:id", { id }, { changedBy: ["skill", "collection"] });
  return (
    <ItemFormPage
      kind={skill}
      read={read}
      save={(values, version) => write("PATCH /skills/:id", { id, version, ...skillIn(values) })}
    >
      {(from) => <SkillFields saved={from} />}
    </ItemFormPage>
  );
}
