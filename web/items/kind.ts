import type { Output } from "../api/client.ts";
import type { Feature, ItemKind, Telling } from "../feature.ts";

/** What the server shows of an item of any kind. */
export type Item = Output<"GET /items">["items"][number];

export const pathOf = (kind: ItemKind, id: string) => kind.itemPath?.(id) ?? `${kind.to}/${id}`;

/** Gives a kind its place in the navigation, in search, in Activity and in collections. The rest is the folder's own. */
export function itemFeature(kind: ItemKind, rest: Feature): Feature {
  const { name, noun, label, to, icon, key, keywords } = kind;
  const one = `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
  const linked =
    (says: string): Telling =>
    ({ subject }) => ({ says, to: pathOf(kind, subject) });
  return {
    ...rest,
    kinds: [kind],
    navigation: [{ label, to, icon, key, keywords, inWorkspace: true }, ...(rest.navigation ?? [])],
    hits: { [name]: { icon, to: (id) => pathOf(kind, id) }, ...rest.hits },
    activity: {
      [`${name}.created`]: linked(`added ${one}`),
      [`${name}.updated`]: linked(`changed ${one}`),
      [`${name}.restored`]: linked(`restored ${one}`),
      [`${name}.archived`]: () => ({ says: `moved ${one} to the trash` }),
      [`${name}.deleted`]: () => ({ says: `deleted ${one} for good` }),
      ...rest.activity,
    },
  };
}
