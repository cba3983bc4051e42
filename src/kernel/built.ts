import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** Something that the build made. It is found from the package's root, which is the same for the sources and the bundle. */
export const builtPath = (name: string) =>
  join(dirname(createRequire(import.meta.url).resolve("#package")), "dist", name);
