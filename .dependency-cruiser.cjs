/** Each layer may import only from those before it. See docs/architecture.md. */
const layers = ["kernel", "storage", "runtime", "bus", "workspace", "assistant", "automation", "surfaces"];
const outermost = ["local", "client", "cli", "app\\.ts"];

module.exports = {
  forbidden: [
    ...layers.map((layer, index) => ({
      name: `${layer}-imports-only-earlier-layers`,
      severity: "error",
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${[...layers.slice(index + 1), ...outermost].join("|")})` },
    })),
    {
      name: "local-loads-no-server-code",
      severity: "error",
      from: { path: "^src/(local|client)/" },
      to: { path: `^src/(${layers.slice(1).join("|")}|app\\.ts)`, dependencyTypesNot: ["type-only"] },
    },
    {
      name: "features-meet-through-index",
      severity: "error",
      from: { path: "^src/(storage|runtime|cli|local|(?:bus|workspace|assistant|automation|surfaces)/[^/]+)/" },
      to: {
        path: "^src/(storage|runtime|bus|workspace|assistant|automation|surfaces)/",
        pathNot: ["^src/$1/", "/index\\.ts$"],
      },
    },
    {
      name: "only-storage-knows-the-engine",
      severity: "error",
      from: { pathNot: "^src/storage/" },
      to: { path: "node_modules/(pg|@photostructure/sqlite)/" },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
    { name: "no-unresolved-imports", severity: "error", from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "\\.test\\.ts$" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default", "types"] },
  },
};
