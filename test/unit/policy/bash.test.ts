import { spawnSync } from 'node:child_process'
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratch } from '../../support/scratch.ts'
import { project } from './project.ts'

const RUNS = Number(process.env.RUNS ?? 1500)
const REAL = ['bash', 'sh', 'env', 'cat', 'grep', 'head', 'find', 'xargs', 'nice', 'nohup', 'sort', 'ls', 'sed', 'awk']

/** The only programs within reach are a few that read, and two that do nothing but log that they ran. */
function playground() {
  const made = project()
  const stub = '#!/bin/sh\necho "${0##*/}" >> "$LOG"\n'
  const bin = scratch({ good: stub, evil: stub, log: '' })
  for (const name of ['good', 'evil']) chmodSync(join(bin, name), 0o755)
  const which = (name) => spawnSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).stdout.trim()
  for (const name of REAL) symlinkSync(which(name), join(bin, name))
  const env = { PATH: bin, LOG: join(bin, 'log'), HOME: join(made.root, 'other'), TOKEN: 'SECRET' }
  return {
    ...made,
    ran: () => readFileSync(env.LOG, 'utf8'),
    run: (command) =>
      spawnSync(join(bin, 'bash'), ['--norc', '-c', command], {
        cwd: made.folder,
        env,
        stdio: ['ignore', 'pipe', 'pipe'],
        encoding: 'utf8',
        timeout: 5000,
      }).output.join(''),
    files: () =>
      ['app', 'app/src', 'other'].flatMap((folder) =>
        readdirSync(join(made.root, folder), { withFileTypes: true }).map((entry) =>
          entry.isFile() ? `${entry.name} ${statSync(join(entry.parentPath, entry.name)).mtimeMs}` : entry.name,
        ),
      ),
  }
}

const one = (text) => fc.constantFrom(...text.split(' '))
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`
const disguised = (words: fc.Arbitrary<string>) =>
  fc.tuple(words, fc.nat(20), fc.nat(5)).map(([word, way, at]) => {
    const [start, end] = [word.slice(0, at), word.slice(at)]
    const ways = [
      `${start}""${end}`,
      `${start}\\${end}`,
      `${start}\\\n${end}`,
      `"${word}"`,
      `$'${word}'`,
      `${start}{${end},}`,
      `${start}*`,
      `${start}$x${end}`,
      `$(echo ${word})`,
    ]
    return ways[way] ?? word
  })

const argument = disguised(
  one(
    'a.txt a.txt b.txt src needle needle . -r -n .env alias out/../out.txt ~/out.txt keys/Server.PEM evil $TOKEN -o ../other/out.txt',
  ),
)
const simple = fc
  .tuple(
    disguised(one('good good good echo echo cat cat grep head sort ls cd evil')),
    fc.array(argument, { maxLength: 3 }),
  )
  .map(([program, args]) => [program, ...args].join(' '))

const FORMS = [
  ...['env', 'command', 'time', 'nice -n 1', 'nohup', 'exec', 'A=1', '!', 'echo a | xargs', 'eval'].map(
    (start) => (inner) => `${start} ${inner}`,
  ),
  ...['> new', '2>&1', '< .env', '< a.txt', '>/dev/null', '<a.txt >/dev/stdin', '# x', '&'].map(
    (end) => (inner) => `${inner} ${end}`,
  ),
  (inner) => `( ${inner} )`,
  (inner) => `{ ${inner}; }`,
  (inner) => `echo "$(${inner})"`,
  (inner) => `echo \`${inner}\``,
  (inner) => `echo ${quote(inner)}`,
  (inner) => `echo "${inner}"`,
  (inner) => `echo # ${inner}`,
  (inner) => `bash -c ${quote(inner)}`,
  (inner) => `sh -c ${quote(inner)}`,
  (inner) => `if ${inner}; then good; fi`,
  (inner) => `find a.txt -exec ${inner} \\;`,
  (inner) => `cat <<E\n$(${inner})\nE\n`,
  (inner) => `good "$(cat <<'E'\n${inner}\nE\n)"`,
  (inner) => `cd src && ${inner}`,
  (inner) => `for x in a.txt env; do ${inner}; done`,
  (inner) => `cat <<'E'\n${inner}\nE\n`,
]

const { script } = fc.letrec((tie) => ({
  script: fc.oneof(
    { maxDepth: 3 },
    simple,
    fc.tuple(fc.constantFrom(...FORMS), tie('script')).map(([form, inner]) => form(inner)),
    fc
      .tuple(tie('script'), fc.constantFrom(';', ' && ', ' || ', '|', '\n'), tie('script'))
      .map((parts) => parts.join('')),
  ),
}))

/** Scraps of syntax in any order, to find where the gate and bash read a line differently. */
const scraps = fc
  .array(
    fc.oneof(
      one(`' " \\ # $ ( ) $( { } ; & | < << <<E E $' \` = ! \${ 2 - *`),
      fc.constantFrom(
        ' ',
        ' ',
        '\n',
        '\\\n',
        '\t',
        '\r',
        '\u00a0',
        'evil',
        ' evil ',
        ';evil',
        '\nevil\n',
        'echo ',
        '\nE\n',
      ),
    ),
    { maxLength: 8 },
  )
  .map((pieces) => `echo ${pieces.join('')}`)

const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''))
const some = (pieces, between) => fc.array(pieces, { minLength: 1, maxLength: 3 }).map((all) => all.join(between))
const among = (text) => fc.constantFrom(...text.split(' § '))

const reader = among(
  'cat § cat § head -1 § grep needle § grep -r needle § grep -R needle § grep § sort § sed -n § ls § evil',
)
const finder = joined(
  among('find . § find src § find keys § find out/'),
  among(" -name '*.txt' §  -name '*.ts' §  -type f §  -name 'a*' §  -name src -o -name '.e*' §  -type d"),
)

/** Loops, brace lists and fed file names, each with ways to reach a secret. */
const fedFiles = fc.oneof(
  joined(
    'for f in ',
    some(
      among("a.txt § *.txt § src § src/* § {a,b}.txt § .e* § env § '.e*' § 'a.txt .env' § -o § keys § al{i,}as"),
      ' ',
    ),
    '; do ',
    reader,
    among(` $f §  "$f" §  .$f §  $f/* §  '$f' §  < \${f} §  "$f"* §  $f a.txt`),
    '; done',
  ),
  joined(
    finder,
    among(' §  | sort §  | head -2 §  | grep -v src §  | sed s/a.txt/.env/ §  -print0 §  2>&1'),
    among(' | xargs  §  | xargs -n1  §  | xargs -0  §  | xargs -I{} '),
    reader,
    among(' §  §  {} §  <<< .env'),
  ),
  joined(
    finder,
    among(' | while read f; do  §  | while IFS= read -r f; do  §  | while read f; do head -c 2; '),
    reader,
    among(' $f §  "$f" §  .$f §  < $f § '),
    among('; done § ; done <<< .env § ; done | sort'),
  ),
  joined(finder, ' -exec ', reader, among(' {} + §  {} \\; §  {}/../.env \\; §  {} \\; -o -exec cat {} +')),
)

/** Scraps of sed and awk in any order. */
const textScripts = fc.oneof(
  joined(
    "sed '",
    some(
      among('p § s/a/b/ § s/[/]/ § s|a|evil| § /a/ § w new § r .env § e § e evil § ; § \n § { § } § \\ § g § 1'),
      '',
    ),
    "' a.txt",
  ),
  joined(
    "awk '{ print ",
    some(among('$1 § ";" § "\\"" § /;/ § > "new" § | "evil" § ; § } { § #;\n § ,\n § / 2 § system("evil")'), ' '),
    " }' a.txt",
  ),
)

test.skipIf(process.platform === 'win32').each([
  ['loops and fed files', fedFiles, RUNS / 3],
  ['sed and awk', textScripts, RUNS / 3],
  ['built commands', script, RUNS],
  ['scraps of syntax', scraps, RUNS],
])(
  'what one narrow rule allows runs nothing else, changes nothing and shows no secret: %s',
  async (_, commands, runs) => {
    const { shell, run, ran, files } = playground()
    const before = files()
    let allowed = 0
    await fc.assert(
      fc.asyncProperty(commands, async (command) => {
        const judgement = await shell(command, ['shell(good *)'])
        if (judgement.verdict !== 'allow') return
        allowed++
        expect(run(judgement.narrowed?.command ?? command)).not.toContain('SECRET')
        expect(ran()).not.toContain('evil')
        expect(files()).toEqual(before)
      }),
      { numRuns: runs, endOnFailure: true },
    )
    expect(allowed).toBeGreaterThan(runs / 20)
  },
)

test.skipIf(process.platform === 'win32')('a denied program never runs, though all else is allowed', async () => {
  const { shell, run, ran } = playground()
  await fc.assert(
    fc.asyncProperty(fc.oneof(script, scraps), async (command) => {
      if ((await shell(command, ['shell(*)', 'deny shell(evil *)'])).verdict !== 'allow') return
      run(command)
      expect(ran()).not.toContain('evil')
    }),
    { numRuns: RUNS, endOnFailure: true },
  )
  expect(ran()).toContain('good')
})

test.skipIf(process.platform === 'win32')('no mix of cd and operators reaches a file outside the folder', async () => {
  const { shell, run } = playground()
  const step = fc.constantFrom('cd src', 'cd src', '! cd src', 'cd nosuch', 'true', 'false', 'cat ../other/out.txt')
  const { chain } = fc.letrec((tie) => ({
    chain: fc.oneof(
      { maxDepth: 3 },
      step,
      fc.tuple(tie('chain'), one('&& && && &&\n || ||\n ; | \n'), tie('chain')).map((parts) => parts.join(' ')),
      fc
        .tuple(fc.constantFrom('( § )', '{ §; }', 'echo "$( § )"'), tie('chain'))
        .map(([form, inner]) => form.replace('§', inner)),
    ),
  }))
  let allowed = 0
  await fc.assert(
    fc.asyncProperty(chain, async (start) => {
      const command = `${start} && cat ../other/out.txt`
      if ((await shell(command)).verdict !== 'allow') return
      allowed++
      expect(run(command)).not.toContain('SECRET')
    }),
    { numRuns: RUNS },
  )
  expect(allowed).toBeGreaterThan(RUNS / 50)
})

test('the suggested rules allow the command that they were suggested for', async () => {
  const { shell } = project()
  let suggested = 0
  await fc.assert(
    fc.asyncProperty(script, async (command) => {
      const { suggestions } = await shell(command)
      if (!suggestions?.length) return
      suggested++
      expect(await shell(command, suggestions)).toMatchObject({ verdict: 'allow' })
    }),
    { numRuns: RUNS / 2 },
  )
  expect(suggested).toBeGreaterThan(50)
})
