import { fileURLToPath } from "node:url";
import { scratchFolder, startProgram } from "./processes.ts";

export const startFloor = () =>
  startProgram([fileURLToPath(new URL("floor-server.mjs", import.meta.url)), scratchFolder()]);
