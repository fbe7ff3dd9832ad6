// Exact copies of a folder's files at a moment, in a git store of Docket's own. The runtime's tracking only guesses
// from a command's text what it changes, and so misses whatever a script or a package manager does.
import { hash, randomUUID } from 'node:crypto'
import { existsSync, type Stats } from 'node:fs'
import { link, lstat, mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { DocketError } from '../../shared/errors.ts'
import type { FileChange } from '../../shared/events/index.ts'
import type { Launch } from '../../shared/launch.ts'
import { privateFolder } from '../paths.ts'
import { asInput, entriesOf, git, NO_HOOKS } from './git.ts'
import { text } from './messages.ts'

/** A file in a snapshot: its mode and the id of its content, as git writes them. Null where there is no such file. */
export type Version = string | null

export interface Difference {
  path: string
  before: Version
  after: Version
  /** Which of the compared pairs it is from. */
  pair: number
}

const MOST_FILES = 200_000
const MOST_BYTES = 2e9
const LARGEST_FILE_BYTES = 20e6
const LISTING_PATIENCE_MS = 20_000

const ALWAYS_IGNORED = ['node_modules/', '.venv/', '__pycache__/', '.DS_Store']
const CONFIG = {
  ...NO_HOOKS,
  'core.autocrlf': 'false',
  'core.compression': '1',
  'core.quotePath': 'false',
  'core.splitIndex': 'false',
  'core.bare': 'false',
}

export const snapshotFolder = (home: string, project: string): string =>
  join(home, 'snapshots', hash('sha256', project).slice(0, 32))

const version = (mode: string, id: string): Version => (/^0+$/.test(mode) ? null : `${mode} ${id}`)

export class Snapshots {
  readonly folder: string
  readonly #home: string
  readonly #store: string

  /** A project's sessions and worktrees share one store, so each file's content is kept once. */
  constructor(home: string, { folder, project }: Pick<Launch, 'folder' | 'project'>) {
    this.folder = folder
    this.#home = home
    this.#store = snapshotFolder(home, project)
  }

  /** Whether snapshots keep the content of what has these stats. */
  static holds(stats: Stats): boolean {
    return (stats.isFile() || stats.isSymbolicLink()) && stats.size <= LARGEST_FILE_BYTES
  }

  /** Returns the snapshot's id. Only what changed since the last one is read. */
  async take(): Promise<string> {
    await this.#create()
    const kept = join(this.#store, `index-${hash('sha256', this.folder).slice(0, 16)}`)
    return this.#withIndex(async (index) => {
      // A link and not a copy: git judges which files may be stale by the index's own time.
      await link(kept, index).catch(() => undefined)
      const { take, drop } = await this.#sift(await this.#listChanged(index, ''))
      if (drop.length > 0) await this.#git(['update-index', '--force-remove', '-z', '--stdin'], index, asInput(drop))
      if (take.length > 0)
        await this.#git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], index, asInput(take))
      const snapshot = (await this.#git(['write-tree'], index)).trim()
      await rename(index, kept).catch(() => undefined)
      return snapshot
    })
  }

  /** What differs within each pair of snapshots, pair after pair. */
  async differences(pairs: [string, string][]): Promise<Difference[]> {
    const output = await this.#git(
      ['diff-tree', '--stdin', '-r', '-z', '--no-renames'],
      undefined,
      pairs.map((pair) => `${pair.join(' ')}\n`).join(''),
    )
    const found: Difference[] = []
    let pair = -1
    // Git repeats each pair on a line of its own, ahead of its files.
    for (const [, oldMode, newMode = '', oldId = '', newId = '', path = ''] of output.matchAll(
      /\w+ \w+\n|:(\d{6}) (\d{6}) (\w+) (\w+) \w\0([^\0]*)\0/gy,
    )) {
      if (oldMode === undefined) pair++
      else found.push({ path, before: version(oldMode, oldId), after: version(newMode, newId), pair })
    }
    return found
  }

  /** A snapshot that is `base` with these files swapped in. */
  compose(base: string, files: Map<string, Version>): Promise<string> {
    const lines = Array.from(files, ([path, each]) => `${each ?? `0 ${'0'.repeat(base.length)}`}\t${path}`)
    return this.#withIndex(async (index) => {
      await this.#git(['read-tree', base], index)
      await this.#git(['update-index', '-z', '--index-info'], index, asInput(lines))
      return (await this.#git(['write-tree'], index)).trim()
    })
  }

  async changes(before: string, after: string): Promise<FileChange[]> {
    const [differences, counts] = await Promise.all([
      this.differences([[before, after]]),
      this.#git(['diff-tree', '-r', '-z', '--no-renames', '--numstat', before, after]),
    ])
    const lines = entriesOf(counts).map((entry) => entry.split('\t', 2).map((count) => Number(count) || 0))
    return differences.map((each, index) => ({
      path: each.path,
      change: each.before === null ? 'added' : each.after === null ? 'deleted' : 'modified',
      linesAdded: lines[index]?.[0] ?? 0,
      linesRemoved: lines[index]?.[1] ?? 0,
    }))
  }

  /** The hunks between two contents, by their ids. With no id, there was no file. */
  async diff(before: string | undefined, after: string | undefined): Promise<string> {
    const nothing = before && after ? '' : (await this.#git(['hash-object', '-w', '--stdin'], undefined, '')).trim()
    const diff = await this.#git([
      'diff',
      '--no-color',
      '--no-ext-diff',
      '--no-textconv',
      before || nothing,
      after || nothing,
      '--',
    ])
    return diff.replace(/^Binary files .*/m, '@@ binary @@').replace(/^[^]*?(?=^@@)/m, '')
  }

  /** Makes these files in the folder what they were. Null deletes one. */
  async restore(files: Map<string, Version>): Promise<void> {
    for (const [path, each] of files) if (each === null) await rm(join(this.folder, path), { force: true })
    const lines = [...files].flatMap(([path, each]) => (each === null ? [] : `${each}\t${path}`))
    await this.#withIndex(async (index) => {
      await this.#git(['update-index', '-z', '--index-info'], index, asInput(lines))
      await this.#git(['checkout-index', '--all', '--force'], index)
    })
  }

  #git(args: string[], index = join(this.#store, 'no-index'), input?: string, within = ''): Promise<string> {
    const tree = join(this.folder, within)
    // A removed worktree's snapshots can still be compared.
    const env = { GIT_DIR: this.#store, GIT_INDEX_FILE: index, GIT_WORK_TREE: existsSync(tree) ? tree : this.#store }
    return git(env.GIT_WORK_TREE, args, {
      env,
      config: CONFIG,
      input,
      timeout: args[0] === 'ls-files' ? LISTING_PATIENCE_MS : undefined,
    })
  }

  async #withIndex<Result>(work: (index: string) => Promise<Result>): Promise<Result> {
    const index = join(this.#store, `index.${randomUUID()}`)
    try {
      return await work(index)
    } finally {
      await rm(index, { force: true })
    }
  }

  async #create(): Promise<void> {
    if (!existsSync(this.folder)) throw new DocketError('no-folder', this.folder)
    if (existsSync(this.#store)) return
    const draft = `${this.#store}.${randomUUID()}`
    await git(privateFolder(dirname(draft)), ['init', '--quiet', '--bare', '--template=', draft])
    await mkdir(join(draft, 'info'))
    // The bytes as they are, whatever the project's own attributes ask for.
    await writeFile(join(draft, 'info', 'attributes'), '* -text -filter -ident -working-tree-encoding !eol\n')
    await writeFile(join(draft, 'info', 'exclude'), `${ALWAYS_IGNORED.join('\n')}\n`)
    // Another session may have made it meanwhile.
    await rename(draft, this.#store).catch(() => rm(draft, { recursive: true }))
  }

  /** New, changed and deleted files. Git names a repository inside the folder without entering it, so this does. */
  async #listChanged(index: string | undefined, within: string): Promise<string[]> {
    const ownData = relative(join(this.folder, within), this.#home)
      .replaceAll('\\', '/')
      .replace(/[*?[\\]/g, '\\$&')
    const listed = entriesOf(
      await this.#git(
        ['ls-files', '-z', '--others', '--modified', '--exclude-standard', `--exclude=/${ownData}/`],
        index,
        undefined,
        within,
      ),
    )
    if (listed.length > MOST_FILES) throw new DocketError('too-large', text.tooLarge)
    const paths = listed.filter((path) => !path.endsWith('/')).map((path) => within + path)
    for (const nested of listed.filter((path) => path.endsWith('/')))
      for (const path of await this.#listChanged(undefined, within + nested)) paths.push(path)
    return paths
  }

  /** A file over the limit keeps the version that it last had. */
  async #sift(paths: string[]): Promise<{ take: string[]; drop: string[] }> {
    const [take, drop]: [string[], string[]] = [[], []]
    let bytes = 0
    for (const [path, stats] of await Promise.all(
      paths.map(async (each) => [each, await lstat(join(this.folder, each)).catch(() => undefined)] as const),
    )) {
      if (stats && Snapshots.holds(stats)) {
        take.push(path)
        bytes += stats.size
      } else if (!stats?.isFile()) drop.push(path)
    }
    if (take.length > MOST_FILES || bytes > MOST_BYTES) throw new DocketError('too-large', text.tooLarge)
    return { take, drop }
  }
}
