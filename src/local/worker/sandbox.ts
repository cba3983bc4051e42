import { existsSync, readdirSync } from "node:fs";

/** Programs, their libraries and fonts. No home folder, and nothing else of /etc or /var. */
const SYSTEM = [
  ...["/usr", "/bin", "/lib", "/lib64"],
  ...["/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/libreoffice", "/var/cache/fontconfig"],
];

/** Where LibreOffice's own packages put it. */
const installedInOpt = () =>
  (existsSync("/opt") ? readdirSync("/opt") : [])
    .filter((name) => /^libreoffice/.test(name))
    .map((name) => `/opt/${name}`);

/**
 * Goes before a command, so that it has no network, sees only the system and this folder, and dies with the worker.
 * LibreOffice has too many ways to follow a link for its settings alone to be relied on.
 */
export const sandboxAround = (folder: string) => [
  ...["bwrap", "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"],
  ...[...SYSTEM, ...installedInOpt()].flatMap((path) => ["--ro-bind-try", path, path]),
  ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
  ...["--bind", folder, folder, "--chdir", folder, "--"],
];
