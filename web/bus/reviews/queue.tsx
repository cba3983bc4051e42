import { useList } from "../../api/operations.ts";
import { Count } from "../../ui/navigation.tsx";

export const useQueue = () =>
  useList(
    "GET /needs-you",
    { limit: 100 },
    { rows: (page) => page.reviews, next: (page) => page.more && { since: page.reviews.at(-1)?.seq } },
  );

export function useWaitingCount(): string | undefined {
  const { data, hasNextPage } = useQueue();
  return data?.length ? `${data.length}${hasNextPage ? "+" : ""}` : undefined;
}

export const WaitingCount = () => <Count value={useWaitingCount()} noun="waiting" />;
