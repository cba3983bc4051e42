import { networkInterfaces } from "node:os";
import { defineConfig } from "vitest/config";

const addresses = Object.values(networkInterfaces()).flat();
if (!process.env.CLIENTS_DIR || addresses.some((address) => !address.internal)) {
  throw new Error("The vendors' clients may run only where there is no network. Use `npm run test:clients`.");
}

export default defineConfig({
  test: { include: ["test/clients/*.test.ts"], fileParallelism: false, testTimeout: 180_000, hookTimeout: 60_000 },
});
