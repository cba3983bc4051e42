import { useRead } from "../../api/operations.ts";
import { registered } from "../../features.ts";
import { Commands } from "../../ui/commands.tsx";
import { useSettled } from "../../ui/settled.ts";
import { Time } from "../../ui/time.tsx";

const MAX_QUERY = 200;

export default function SearchCommands({ query: typed }: { query: string }) {
  const query = useSettled(typed.slice(0, MAX_QUERY));
  const { data } = useRead("GET /search", { query, limit: 12 }, { enabled: query !== "", keepPrevious: true });
  const commands = (typed && data ? data.hits : []).flatMap(({ type, id, title, snippet, updated_at }) => {
    const kind = registered("hits", type);
    if (!kind) return [];
    return {
      id,
      label: title,
      detail: snippet === title ? undefined : snippet,
      icon: kind.icon,
      to: kind.to(id),
      aside: <Time at={updated_at} />,
    };
  });
  return <Commands title="Found" commands={commands} />;
}
