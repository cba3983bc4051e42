import type { Command } from "commander";

export function addOAuthCommands(_program: Command): void {}
