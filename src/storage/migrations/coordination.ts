import type { Migration } from "./migration.ts";

export const coordination: Migration = () => [];
