import type { Command } from 'commander'

export function registerRuleCommands(_program: Command): void {}
