import type { Command } from "commander";

export function addLocalCommands(_program: Command): void {}
