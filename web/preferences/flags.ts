import { useMemo } from "react";
import { useRead } from "../api/operations.ts";
import { useMe, useSession } from "../api/session.ts";
import type { Destination } from "../feature.ts";
import { all } from "../features.ts";

export const usePreferences = () => useRead("GET /preferences", {}, { changedBy: ["preferences"] });

/** A feature's flag is named after the first part of its pages' paths. */
export const flagOf = (path: string) => path.split(/[/?#]/)[1]?.toLowerCase() ?? "";

export const destinationsFor = (isAdmin: boolean) =>
  all("navigation").filter(({ isForAdmins }) => isAdmin || !isForAdmins);

export function useFlags() {
  // The session brings them too, so that nothing hidden shows for a moment.
  const atFirst = useSession().hidden_features;
  const flags = usePreferences().data?.hidden_features ?? atFirst;
  const { is_admin } = useMe();
  return useMemo(() => {
    const isHidden = ({ to, isCore }: Destination) => !isCore && flags.includes(flagOf(to));
    const hidden = all("navigation").filter(isHidden);
    return {
      navigation: destinationsFor(is_admin).filter((destination) => !isHidden(destination)),
      /** The label of the hidden feature that a page belongs to, if any. */
      hiddenAt: (path: string) => hidden.find(({ to }) => flagOf(to) === flagOf(path))?.label,
    };
  }, [flags, is_admin]);
}
