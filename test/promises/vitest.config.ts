import { defineConfig } from "vitest/config";

export default defineConfig({ test: { include: ["test/promises/write-fixture.ts"], testTimeout: 120_000 } });
