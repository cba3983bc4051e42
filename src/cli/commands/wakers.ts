import type { Command } from "commander";

export function addWakerCommands(_program: Command): void {}
