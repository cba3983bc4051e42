import { write } from "../api/operations.ts";
import { ItemRow, ItemsPage, NewItem, useItems, VisibilityField, visibilityIn } from "../items/parts.ts";
import type { Values } from "../ui/form.tsx";
import { List } from "../ui/list.tsx";
import { SkillFields, skillIn } from "./fields.tsx";
import { skill } from "./index.ts";

export default function SkillsPage() {
  const items = useItems(skill, "GET /skills", {}, { rows: (page) => page.skills });
  const { collections } = items.filter;
  const create = (values: Values) =>
    write("POST /skills", { ...skillIn(values), visibility: visibilityIn(values), collections });
  return (
    <ItemsPage
      items={items}
      about="Save instructions that you use often, and call them up by starting a message to a hosted agent with / and their name."
      actions={
        <NewItem kind={skill} action={create}>
          <SkillFields />
          <VisibilityField />
        </NewItem>
      }
    >
      {(found) => (
        <List>
          {found.map((each) => (
            <ItemRow key={each.id} item={each} to={`/skills/${each.id}`} detail={each.description} />
          ))}
        </List>
      )}
    </ItemsPage>
  );
}
