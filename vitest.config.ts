import { defineConfig } from "vitest/config";

const project = (name: string, include: string[]) => ({
  test: {
    name,
    include,
    exclude: ["test/{clients,package}/**"],
    env: { TEST_ENGINE: name },
    // Each test makes its own server and data, so files can share a process and load the source once.
    isolate: false,
    unstubEnvs: true,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});

export default defineConfig({
  test: {
    // Tests spend much of their time waiting for a database or a browser, so no core is held back.
    maxWorkers: "100%",
    reporters: ["default", "./test/support/skip-reporter.ts"],
    // Suites beside the source run on both engines. Those under test/ say for themselves what they need.
    projects: [
      project("sqlite", ["src/**/*.test.ts", "web/**/*.test.ts", "test/**/*.test.ts"]),
      ...(process.env.TEST_DATABASE_URL
        ? [project("postgres", ["src/{storage,runtime,bus,workspace,assistant,automation,surfaces}/**/*.test.ts"])]
        : []),
    ],
  },
});
