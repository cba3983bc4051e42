import { defineConfig } from "vitest/config";

// Apart from `npm test`, because installing asks the registry.
export default defineConfig({
  test: { include: ["test/package/*.test.ts"], fileParallelism: false, testTimeout: 600_000 },
});
