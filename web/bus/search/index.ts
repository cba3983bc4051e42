import { lazy } from "react";
import type { Feature } from "../../feature.ts";

export const search: Feature = { commands: [lazy(() => import("./search-commands.tsx"))] };
