import type { Output } from "../api/client.ts";
import { all } from "../features.ts";
import { TextArea, TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";
import { plural } from "../ui/words.ts";

export type Collection = Omit<Output<"GET /collections/:id">, "unanswered">;

const compact = new Intl.NumberFormat("en", { notation: "compact" });

export const sizeInWords = ({ item_count, tokens }: Pick<Collection, "item_count" | "tokens">) =>
  item_count === 0 ? "Empty" : `${plural(item_count, "item")}, about ${compact.format(tokens)} tokens`;

export const fileableKinds = () => all("kinds").filter(({ isNeverFiled }) => !isNeverFiled);

export const CollectionFields = ({ from }: { from?: Collection }) => (
  <>
    <TextField label="Name" name="name" defaultValue={from?.name} maxLength={300} required autoFocus />
    <TextArea
      label="Description"
      name="description"
      hint="What belongs in it. Agents read this too."
      defaultValue={from?.description}
      maxLength={2000}
    />
  </>
);

export const collectionIn = ({ text }: Values) => ({ name: text("name"), description: text("description") });
