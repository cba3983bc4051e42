// A run in a team thread reads only what is shared. These say so when something is offered, not after a useless answer.
import { invokedSkill } from "#assistant/skills";
import { invalid, preview } from "#kernel";
import type { View } from "#runtime";
import { findVisible, type Item, type Kind, requireAnyItem } from "#workspace/items";

const inCompany = (view: View): View => ({ ...view, actor: { ...view.actor, company: [] } });

const notShared = (noun: string, { title }: Item) =>
  invalid(
    `The ${noun} "${preview(title, 60)}" is private, and a team thread reads only what is shared. Share it with the workspace, or leave it out.`,
  );

/** An item that a run here can read. A run is never an administrator, whoever asks. */
export async function requireReadable(view: View, kinds: readonly Kind[], ref: string, isTeam: boolean): Promise<Item> {
  const { kind, item } = await requireAnyItem(view, kinds, ref);
  if (!(await findVisible({ ...view, actor: { ...view.actor, isAdmin: false } }, kind, item.id))) {
    throw invalid(`That ${kind.noun} is ${item.owner}'s own. You see it as an administrator, which an agent never is.`);
  }
  if (isTeam && !(await findVisible(inCompany(view), kind, item.id))) throw notShared(kind.noun, item);
  return item;
}

export async function checkSkillIsShared(view: View, text: string): Promise<void> {
  const meant = await invokedSkill(view, text);
  if (meant && !(await invokedSkill(inCompany(view), text))) throw notShared("skill", meant);
}
