import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { cache } from "../../api/cache.ts";
import { call, type Output } from "../../api/client.ts";

export type Message = Output<"GET /rooms/:room/messages">["messages"][number] & { progress?: string[] };

interface Stretch<Row> {
  messages: Row[];
  older: boolean;
}

/** Keeps the history above a fresh page, unless so much came that there could be a gap between the two. */
function joined<Row extends Message>(known: Stretch<Row> | undefined, latest: Stretch<Row>): Stretch<Row> {
  const overlapAt = known?.messages.findIndex(({ seq }) => seq === latest.messages[0]?.seq) ?? -1;
  if (!known || overlapAt < 0) return latest;
  return { messages: [...known.messages.slice(0, overlapAt), ...latest.messages], older: known.older };
}

interface Source<Row> {
  id: string;
  read(page: { before?: number; limit: number }): Promise<Stretch<Row>>;
  changedBy: string[];
  everyMs?: number;
}

const PAGE = 50;

/** A conversation from its end backwards. A change costs one page, however far back the reader has gone. */
export function useLog<Row extends Message>({ id, read, changedBy, everyMs }: Source<Row>) {
  const queryKey = ["log", id];
  const known = () => cache.getQueryData<Stretch<Row>>(queryKey);
  const query = useQuery({
    queryKey,
    queryFn: () => read({ limit: PAGE }).then((latest) => joined(known(), latest)),
    meta: { changedBy },
    refetchInterval: everyMs,
    // Each visit starts at the end.
    gcTime: 0,
  });

  async function loadOlder() {
    const before = known()?.messages[0]?.seq;
    const { messages, older } = await read({ before, limit: PAGE });
    cache.setQueryData<Stretch<Row>>(queryKey, (now) =>
      now && now.messages[0]?.seq === before ? { messages: [...messages, ...now.messages], older } : now,
    );
  }
  return { query, loadOlder };
}

/** The tasks that these messages' mentions made. */
export function useTasksFrom(messages: Message[]) {
  const ids = messages.filter(({ text }) => text.includes("@")).map(({ message_id }) => message_id);
  const { data = [] } = useQuery({
    queryKey: ["tasks from", ids],
    async queryFn() {
      const tasks = [];
      for (let start = 0; start < ids.length; start += PAGE) {
        const input = { message_ids: ids.slice(start, start + PAGE), limit: 100 };
        for (let offset: number | undefined = 0; offset !== undefined; ) {
          const page: Output<"GET /tasks"> = await call("GET /tasks", { ...input, offset });
          tasks.push(...page.tasks);
          offset = page.next_offset;
        }
      }
      return tasks;
    },
    meta: { changedBy: ["task"] },
    placeholderData: keepPreviousData,
  });
  return data;
}
