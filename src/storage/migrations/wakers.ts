import type { Migration } from "./migration.ts";

export const wakers: Migration = () => [];
