import { User } from "lucide-react";
import { Commands } from "../../ui/commands.tsx";
import { usePeople } from "./people.tsx";

export default function PersonCommands({ query }: { query: string }) {
  const commands = (usePeople().data?.people ?? [])
    .filter(({ removed_at }) => !removed_at)
    .map(({ name, display_name }) => ({
      label: display_name ? `${display_name} (${name})` : name,
      icon: User,
      to: `/people/${name}`,
    }));
  return <Commands title="People" matching={query} commands={commands} />;
}
