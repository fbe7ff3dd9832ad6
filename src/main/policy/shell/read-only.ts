import type { Access } from '../files.ts'
import { hasOption, readOptions, type Arguments, type OptionList } from './options.ts'
import { awkOnlyPrints, sedOnlyPrints } from './text-scripts.ts'

/** A file that a command names. */
export interface Operand {
  path: string
  /** `unknown` is a word that may not be a path at all, given to a program that may read or write it. */
  access: Access | 'unknown'
  /** If it is a folder, all that is in it is reached too. */
  deep?: boolean
  /** The program follows the links in the folder, and cannot be told to pass over them. */
  followsLinks?: boolean
  /** Of the files in the folder, only those whose names match this wildcard are reached. */
  named?: string
}

/** What a command does, given that it changes nothing and starts nothing. */
export interface Reading {
  operands: Operand[]
  /** For a search: the position among its arguments where options that leave files out can go. */
  optionsEnd?: number
}

interface Reader extends OptionList {
  /** What it does with its operands, if they are files. */
  access?: Access
  /** Its first operand is a pattern or a script, which must pass this test. */
  script?: { test(script: string): boolean }
  accepts?: (operands: string[], read: Arguments) => boolean
  deep?: (read: Arguments) => boolean
}

const SEARCH =
  'count files-with-matches files-without-match fixed-strings ignore-case invert-match line-number line-regexp ' +
  'no-filename no-messages only-matching quiet with-filename word-regexp after-context= before-context= max-count= regexp='

export const GREP: Reader = {
  short: 'abcEFGhHiIlLnoPqrRsvwxzZA:B:C:e:m:',
  long: `${SEARCH} color colour context null extended-regexp perl-regexp recursive binary-files= exclude= exclude-dir= include=`,
  counts: true,
  access: 'read',
  script: /^/,
  // GNU's grep takes the next word for the value of a bare `--context`, and BSD's does not.
  accepts: (_, { options }) => options.every(({ name, value }) => name !== 'context' || value !== undefined),
  deep: (read) => hasOption(read, 'r', 'R', 'recursive'),
}
const ENDS: Reader = { short: 'qvc:n:', long: 'bytes= lines=', counts: true, access: 'read' }
const AWK: Reader = { short: 'F:v:', access: 'read', script: { test: awkOnlyPrints } }
const CHECKSUM: Reader = { short: 'b', access: 'read' }

/** Not Yarn, Cargo and the like: a project can choose which program answers for them. */
const VERSION = /^(?:(?:node|npm) (?:-v|--version)|python3? (?:-V|--version)|(?:bash|gcc|jq|make|rg) --version)$/

const NPM_LISTS = /^(?:run|(?:ls|list)(?: --depth=\d+)?)$/

// An option is listed only if it cannot write, start a program or name a further file to read. Only `grep -R` follows links.
const READERS = new Map<string, Reader>(
  Object.entries<Reader>({
    awk: AWK,
    basename: { short: 'as:' },
    cat: { short: 'AbEensTtv', long: 'number', access: 'read' },
    cksum: CHECKSUM,
    column: { short: 'tc:s:', access: 'read' },
    cmp: { short: 'ls', access: 'read' },
    comm: { short: '123', access: 'read' },
    cut: { short: 'sb:c:d:f:', access: 'read' },
    date: { short: 'uR', accepts: (operands) => operands.every((operand) => operand.startsWith('+')) },
    df: { short: 'hHikPT', access: 'list' },
    diff: {
      short: 'abBiNqrsuwyU:',
      long: 'brief color recursive unified side-by-side ignore-all-space',
      access: 'read',
      deep: () => true,
    },
    dirname: {},
    du: { short: 'achkmsd:', long: 'apparent-size human-readable summarize exclude= max-depth=', access: 'list' },
    egrep: GREP,
    false: {},
    fd: {
      short: 'aFgHiIsd:e:E:t:',
      long: 'hidden no-ignore exclude= extension= max-depth= type=',
      access: 'list',
      script: /^/,
    },
    fgrep: GREP,
    file: { short: 'bi', long: 'mime-type', access: 'read' },
    fold: { short: 'sw:', access: 'read' },
    gawk: AWK,
    grep: GREP,
    head: ENDS,
    hexdump: { short: 'Ccn:s:', access: 'read' },
    hostname: { accepts: (operands) => operands.length === 0 },
    jq: {
      short: 'cCejMnrRsS',
      long: 'compact-output raw-output slurp sort-keys tab',
      access: 'read',
      script: /^(?![^]*(?:env|import|include|modulemeta))/i,
    },
    ls: {
      short: '1aAcCdFGghiklmnopRrSstuUvxX',
      long: 'all almost-all color full-time group-directories-first human-readable sort= time-style=',
      access: 'list',
    },
    md5sum: CHECKSUM,
    nl: { short: 'b:n:s:v:w:', access: 'read' },
    nproc: {},
    od: { short: 'abcvxA:j:N:t:', access: 'read' },
    paste: { short: 'sd:', access: 'read' },
    pwd: { short: 'LP' },
    readlink: { short: 'efn', access: 'list' },
    realpath: { access: 'list' },
    rev: { access: 'read' },
    rg: {
      short: 'acFHiIlnNoPqsSuUvwxA:B:C:e:g:m:M:r:t:T:',
      long: `${SEARCH} column count-matches files heading pcre2 stats trim vimgrep hidden json multiline no-heading no-ignore smart-case color= context= glob= max-columns= max-depth= replace= sort= type= type-not=`,
      access: 'read',
      script: /^/,
      deep: () => true,
    },
    sed: {
      short: 'nEre:',
      access: 'read',
      script: { test: sedOnlyPrints },
      // BSD's sed would take an operand before `-e` for the script.
      accepts: (_, { options, operands: [first = Infinity], optionsEnd }) =>
        options.every(({ name, value = '' }) => name !== 'e' || (optionsEnd <= first && sedOnlyPrints(value))),
    },
    seq: { short: 'ws:' },
    sha1sum: CHECKSUM,
    sha256sum: CHECKSUM,
    sha512sum: CHECKSUM,
    shasum: { short: 'a:', access: 'read' },
    sleep: {},
    sort: { short: 'bdfghnrsuVk:t:', access: 'read' },
    stat: { short: 'c:', long: 'format= printf=', access: 'list' },
    // It reads further arguments from a file that is named after an `@`.
    strings: {
      short: 'a',
      access: 'read',
      accepts: (operands) => !operands.some((operand) => operand.startsWith('@')),
    },
    tac: { access: 'read' },
    tail: ENDS,
    tr: { short: 'cds' },
    tree: { short: 'aCdfFhisI:L:P:', long: 'dirsfirst gitignore noreport', access: 'list' },
    true: {},
    type: { short: 'aptP' },
    uname: { short: 'amnprsv' },
    // A second operand would be its output file.
    uniq: { short: 'cdiu', access: 'read', accepts: (operands) => operands.length < 2 },
    wc: { short: 'clLmw', long: 'bytes chars lines words', access: 'read' },
    which: { short: 'a' },
    whoami: {},
  }),
)

const FIND_TEST =
  /^-(?:i?name|i?path|i?regex|regextype|i?wholename|type|size|[acm](?:time|min)|m(?:ax|in)depth|perm|printf)$/
const FIND_WORD = /^(?:[()!]|-(?:a|and|o|or|not|empty|print0?|prune|quit|ls|depth|xdev|executable|readable))$/

const listed = (paths: string[]): Reading => ({ operands: paths.map((path) => ({ path, access: 'list' })) })

function readFind(args: string[]): Reading | undefined {
  const roots = args.findIndex((word) => /^[-(!]/.test(word))
  const compared: string[] = []
  for (let index = roots; index >= 0 && index < args.length; index++) {
    if (FIND_TEST.test(args[index] ?? '')) index++
    else if (args[index] === '-newer') compared.push(args[++index] ?? '')
    else if (!FIND_WORD.test(args[index] ?? '')) return undefined
  }
  return listed([
    ...(roots === 0 || args.length === 0 ? ['.'] : args.slice(0, roots < 0 ? undefined : roots)),
    ...compared,
  ])
}

/** `[[` evaluates the sides of a numeric comparison as code, so it may compare only texts. */
function readTest(program: string, args: string[]): Reading | undefined {
  if (program !== 'test' && args.at(-1) !== ']'.repeat(program.length)) return undefined
  const words = args.slice(args[0] === '!' ? 1 : 0, program === 'test' ? undefined : -1)
  const [first = '', second = ''] = words
  if (words.length === 2 && /^-[defLrswx]$/.test(first)) return listed([second])
  const compares = words.length === 2 ? /^-[nz]$/.test(first) : words.length === 3 && /^(?:==?|!=)$/.test(second)
  return compares ? listed([]) : undefined
}

/** For a program that writes if it reads its words otherwise than Docket does: one file, after exactly these options. */
function readOne(args: string[], options: RegExp): Reading | undefined {
  const path = args.at(-1) ?? ''
  const before = args.slice(0, -1)
  const fits = /^[^-]/.test(path) && before.every((word) => /^[\w-]+$/.test(word)) && options.test(before.join(' '))
  return fits ? { operands: [{ path, access: 'read' }] } : undefined
}

function readListed(args: string[], reader: Reader): Reading | undefined {
  const read = readOptions(args, reader)
  if (!read) return undefined
  const words = read.operands.map((index) => args[index] ?? '')
  if (reader.accepts?.(words, read) === false) return undefined
  const namesOnly = hasOption(read, 'files')
  if (
    reader.script &&
    !namesOnly &&
    !read.options.some(({ name, value }) => /^(?:e|regexp)$/.test(name) && value !== undefined) &&
    !reader.script.test(words.shift() ?? '')
  )
    return undefined
  const access = namesOnly ? 'list' : reader.access
  if (!access) return { operands: [] }

  const deep = !namesOnly && reader.deep?.(read)
  const followsLinks = reader === GREP && hasOption(read, 'R')
  const paths = words.length === 0 && (deep || access === 'list') ? ['.'] : words
  // The BSD tools take every word after the first operand for a file.
  const late = reader.deep
    ? []
    : args.slice((read.operands[0] ?? args.length) + 1, read.optionsEnd).filter((word) => !words.includes(word))
  return {
    operands: [...paths, ...late].map((path) => ({ path, access, deep, followsLinks })),
    optionsEnd: reader.deep && reader.script ? read.optionsEnd : undefined,
  }
}

/** Undefined unless the program, with these very arguments, only reads. */
export function readOnlyUse(program: string, args: string[]): Reading | undefined {
  if (
    /^(?:break|continue|echo|exit|set|:)$/.test(program) ||
    (args.length === 1 && VERSION.test(`${program} ${args[0]}`))
  )
    return { operands: [] }
  if (program === 'printf') return /^-|%[^a-zA-Z%]*[hjlLtz]*n/.test(args[0] ?? '') ? undefined : { operands: [] }
  if (program === 'command') return /^-[vV]$/.test(args[0] ?? '') ? { operands: [] } : undefined
  if (program === 'npm') return NPM_LISTS.test(args.join(' ')) ? listed(['.']) : undefined
  if (program === 'xxd') return readOne(args, /^(?:-[cgls] \d+(?: |$))*$/)
  if (program === 'unzip') return readOne(args, /^-l$/)
  if (program === 'find') return readFind(args)
  if (/^(?:test|\[\[?)$/.test(program)) return readTest(program, args)
  const reader = READERS.get(program)
  return reader && readListed(args, reader)
}

const CMDLETS = new Map<string, { parameters: RegExp; access?: Access }>([
  ['get-childitem', { parameters: /^-(?:path|literalpath|recurse|depth|name|file|directory|force)$/i, access: 'list' }],
  ['get-content', { parameters: /^-(?:path|literalpath|raw|totalcount|head|tail)$/i, access: 'read' }],
  ['get-location', { parameters: /^$/ }],
  ['measure-object', { parameters: /^-(?:line|word|character)$/i }],
  ['select-object', { parameters: /^-(?:first|last|skip|unique|property|expandproperty)$/i }],
  ['test-path', { parameters: /^-(?:path|literalpath)$/i, access: 'list' }],
  ['write-output', { parameters: /^$/ }],
])

export function readOnlyCmdlet(name: string, args: string[]): Reading | undefined {
  const cmdlet = CMDLETS.get(name)
  if (!cmdlet || args.some((word) => word.startsWith('-') && !cmdlet.parameters.test(word))) return undefined
  const { access } = cmdlet
  const paths = args.filter((word) => !word.startsWith('-'))
  // Given no path, the cmdlet opens the paths that are piped to it.
  if (access === 'read' && paths.every((path) => /^\d+$/.test(path))) return undefined
  return { operands: access ? paths.map((path) => ({ path, access })) : [] }
}
