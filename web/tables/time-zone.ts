import { useRead } from "../api/operations.ts";

export const useTimeZone = () => useRead("GET /preferences", {}, { changedBy: ["preferences"] }).data?.time_zone;
