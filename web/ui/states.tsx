import { CloudOff, type LucideIcon, SearchX, TriangleAlert } from "lucide-react";
import type { PropsWithChildren, ReactNode } from "react";
import { hasCode } from "../api/client.ts";
import { Button } from "./button.tsx";

type EmptyProps = PropsWithChildren<{ icon: LucideIcon; title: string; action?: ReactNode }>;

export const Empty = ({ icon: Icon, title, action, children }: EmptyProps) => (
  <div className="mx-auto flex max-w-sm flex-col items-center px-4 py-12 text-center">
    <span className="card mb-4 p-3 text-muted">
      <Icon className="size-5" />
    </span>
    <h2 className="text-[15px] font-semibold">{title}</h2>
    <p className="mt-1 text-pretty text-muted">{children}</p>
    {action && <div className="mt-5">{action}</div>}
  </div>
);

/** In place of a section's list, where `Empty` would take over the page. */
export const EmptyRow = ({ children }: PropsWithChildren) => (
  <p className="rounded-xl border border-dashed border-edge px-4 py-3 text-muted">{children}</p>
);

export function Failure({ error, children }: PropsWithChildren<{ error: unknown }>) {
  const [icon, title] = hasCode(error, "unreachable")
    ? [CloudOff, "No connection"]
    : hasCode(error, "not_found")
      ? [SearchX, "Not found"]
      : [TriangleAlert, "This could not be shown"];
  const message = error instanceof Error ? error.message : String(error);
  // One that names an id or a tool was written for an agent.
  const isForAgents = hasCode(error, "not_found") && /\w_\w/.test(message);
  return (
    <div role="alert">
      <Empty icon={icon} title={title} action={children}>
        {isForAgents ? "It may have been deleted, or it is not shared with you." : message}
      </Empty>
    </div>
  );
}

export const Skeleton = () => (
  <div role="status" aria-label="Loading" className="space-y-3 py-2 motion-safe:animate-pulse">
    <div className="h-4 w-2/5 rounded bg-wash" />
    <div className="h-4 w-4/5 rounded bg-wash" />
    <div className="h-4 w-3/5 rounded bg-wash" />
  </div>
);

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch(): Promise<unknown> };
  /** Shown in place of a list without rows. */
  empty?: ReactNode;
  children(data: Data): ReactNode;
}

/** A read in each of its states. What was read once stays on the page while the server is away. */
export function Loaded<Data>({ query: { data, error, refetch }, empty, children }: LoadedProps<Data>) {
  const isGone = hasCode(error, "not_found");
  if (data !== undefined && !isGone) return empty && Array.isArray(data) && data.length === 0 ? empty : children(data);
  if (!error) return <Skeleton />;
  return <Failure error={error}>{!isGone && <Button action={() => refetch()}>Try again</Button>}</Failure>;
}
