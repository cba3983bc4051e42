import type { Migration } from "./migration.ts";

export const grants: Migration = () => [];
