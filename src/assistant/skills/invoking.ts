import type { View } from "#runtime";
import { findVisible, fold, visibleItems } from "#workspace/items";
import { skill } from "./kind.ts";

/** The skill that a message calls up by starting with `/` and its name. Mentions may come first. */
export async function invokedSkill(view: View, text: string) {
  const start = /^\s*(?:@[\w-]+[\s,:]+)*\//.exec(text);
  if (!start) return undefined;
  const rest = fold(text.slice(start[0].length));
  const skills = await visibleItems(view, [skill]).select(["id", "folded_title", "owner"]).execute();
  const isOwn = ({ owner }: { owner: string }) => Number(owner === view.actor.name);
  // A name may hold spaces, so the longest that fits is meant.
  const [best] = skills
    .filter(({ folded_title: name }) => rest.startsWith(name) && /^($|[\s.,:;!?])/.test(rest.slice(name.length)))
    .sort((a, b) => b.folded_title.length - a.folded_title.length || isOwn(b) - isOwn(a));
  return best && findVisible(view, skill, best.id);
}
