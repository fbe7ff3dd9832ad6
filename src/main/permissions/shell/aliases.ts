const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/

const SUBCOMMANDS = new Map(
  Object.entries({
    install: 'i in ins inst insta instal isnt isnta isntal isntall add a',
    ci: 'clean-install ic install-clean isntall-clean',
    uninstall: 'un unlink remove rm r',
    update: 'up upgrade udpate',
    test: 't tst',
    run: 'run-script rum urn',
    exec: 'x',
    init: 'create innit',
    link: 'ln',
    config: 'c',
  }).flatMap(([name, aliases]) => aliases.split(' ').map((alias) => [alias, name])),
)

/** The arguments in one spelling, for programs that have several names for the same job. */
export function usualSpelling(program: string, args: string[]): string[] {
  if (!PACKAGE_MANAGER.test(program)) return args
  const [first = program === 'yarn' ? 'install' : undefined, ...rest] = args
  if (first === undefined) return args
  const subcommand = SUBCOMMANDS.get(first) ?? first
  // These scripts need no `run`, and outside npm none does.
  const direct = program === 'npm' ? /^(?:test|start|stop|restart)$/ : /^\w/
  return subcommand === 'run' && direct.test(rest[0] ?? '') ? rest : [subcommand, ...rest]
}

/** Other words whose job this argument may do. */
export function impliedWords(program: string, word: string): string[] {
  if (program === 'git')
    return /^\+.|^--mirror$/.test(word) ? ['--force'] : /^:[^/(!^]|^--prune$/.test(word) ? ['--delete'] : []
  if (!PACKAGE_MANAGER.test(program)) return []
  if (/^(?:c?it|sit|install-(?:ci-)?test)$/.test(word)) return ['install', 'ci', 'test']
  const subcommand = SUBCOMMANDS.get(word) ?? word
  return subcommand === 'ci' ? ['ci', 'install'] : [subcommand]
}
