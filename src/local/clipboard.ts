import { spawnSync } from "node:child_process";

const COPIERS = [["pbcopy"], ["wl-copy"], ["xclip", "-selection", "clipboard"]] as const;

/** False where there is no clipboard. */
export const copyToClipboard = (text: string) =>
  COPIERS.some(
    // xclip stays behind to serve the text, and would hold a pipe open.
    ([command, ...args]) =>
      spawnSync(command, args, { input: text, stdio: ["pipe", "ignore", "ignore"], timeout: 3000 }).status === 0,
  );
