import { Commands } from "../ui/commands.tsx";
import { LIST, TABS } from "./parts.tsx";

/** The tabs that have no entry of their own in the navigation. */
const commands = TABS.filter(({ id }) => id !== LIST.to).map(({ id, label, icon }) => ({ label, icon, to: id }));

export default function TabCommands({ query }: { query: string }) {
  return query && <Commands title={LIST.label} matching={query} commands={commands} />;
}
