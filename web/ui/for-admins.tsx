import { Lock } from "lucide-react";
import type { PropsWithChildren } from "react";
import { useMe } from "../api/session.ts";
import { Empty } from "./states.tsx";

/** For a page that anyone else can reach only by its address. */
export const ForAdmins = ({ why, children }: PropsWithChildren<{ why: string }>) =>
  useMe().is_admin ? (
    children
  ) : (
    <Empty icon={Lock} title="For administrators">
      {why}
    </Empty>
  );
