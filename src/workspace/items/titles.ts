import type { ItemTitles } from "#bus/activity";
import { visibleItems } from "./access.ts";
import type { Kind } from "./kind.ts";
import { isUntrusted } from "./schema.ts";

/** For Activity, whose events hold ids and no text. What is in the caller's trash keeps its title. */
export const titlesOver =
  (kinds: readonly Kind[]): ItemTitles =>
  async (view, ids) => {
    const among = (archived: boolean) =>
      visibleItems(view, kinds, { archived, isNarrowed: true })
        .select(["id", "title", "owner", "has_others_text"])
        .where("id", "in", ids)
        .execute();
    const rows = ids.length > 0 ? [...(await among(false)), ...(await among(true))] : [];
    return new Map(rows.map((row) => [row.id, { title: row.title, untrusted: isUntrusted(view.actor, row) }]));
  };
