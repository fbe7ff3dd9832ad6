// The parts from which an adapter builds its table of tools.
import type { Action, ActionDetails, Dialect, Edit, Todo, ToolCall } from '../../shared/actions.ts'
import { asFields, asList, asText, type Fields } from '../../shared/json.ts'
import { system } from '../platform/system.ts'

/**
 * `args` is the same value as `fields`, for a tool that takes something other than an object. `usual` is the dialect of
 * a tool that runs PowerShell on Windows and bash elsewhere.
 */
type ToolReader = (fields: Fields, args: unknown, usual: Dialect) => ActionDetails

export type ToolTable = Record<string, ToolReader>

export const texts = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string')

const labelOf = ({ description, question, query, name, task_name: task, skill }: Fields): string =>
  asText(description ?? question ?? query ?? name ?? task ?? skill) ?? ''

export function shell(command: unknown, dialect: Dialect, cwd?: unknown): ActionDetails {
  return { kind: 'shell', target: asText(command) ?? '', paths: [], dialect, cwd: asText(cwd) || undefined }
}

export const read = (paths: unknown): ActionDetails => ({
  kind: 'read',
  target: texts(paths).join(', '),
  paths: texts(paths),
})

export function write(paths: unknown, edit?: Edit): ActionDetails & { kind: 'write' } {
  return { kind: 'write', target: texts(paths).join(', '), paths: texts(paths), edit }
}

export function writeWhole(path: unknown, content: unknown): ActionDetails & { kind: 'write' } {
  return write(path, typeof path === 'string' && typeof content === 'string' ? { path, content } : undefined)
}

type Passage = { from: unknown; to: unknown; all?: unknown }

export function replace(path: unknown, passages: Passage[]): ActionDetails {
  const replacements = passages.flatMap(({ from, to, all }) =>
    typeof from === 'string' ? { from, to: asText(to) ?? '', all: all === true } : [],
  )
  const isWhole = typeof path === 'string' && passages.length > 0 && replacements.length === passages.length
  return write(path, isWhole ? { path, replacements } : undefined)
}

/** For an edit tool that makes the file when it is given one empty passage. */
export function replaceOrCreate(path: unknown, passages: Passage[]): ActionDetails {
  const [first] = passages
  return passages.length === 1 && first?.from === '' ? writeWhole(path, first.to) : replace(path, passages)
}

/** The folder that a glob starts from. */
export const folderOfGlob = (glob: string): string => glob.replace(/[^\\/]*[*?[{].*$/s, '')

export function search(pattern: unknown, paths: unknown, glob: unknown): ActionDetails & { kind: 'search' } {
  return { kind: 'search', target: asText(pattern) ?? '', paths: texts(paths), namesOnly: false, glob: asText(glob) }
}

export const fetchUrl = ({ url }: Fields): ActionDetails => ({ kind: 'url', target: asText(url) ?? '', paths: [] })

/** It counts as a tool of its server, so that a rule for the whole server covers it. */
export const readMcpResource = ({ server }: Fields): ActionDetails => ({
  kind: 'mcp',
  target: `${asText(server) ?? ''}/read_resource`,
  paths: [],
})

export const subagent = (fields: Fields): ActionDetails => ({ kind: 'agent', target: labelOf(fields), paths: [] })

export const otherTool = (fields: Fields): ActionDetails & { kind: 'tool' } => ({
  kind: 'tool',
  target: labelOf(fields),
  paths: [],
  bookkeeping: false,
})

export const bookkeeping = (fields: Fields): ActionDetails & { kind: 'tool' } => ({
  ...otherTool(fields),
  bookkeeping: true,
})

const TODO_STATUSES = new Map<unknown, Todo['status']>([
  ['in_progress', 'doing'],
  ['completed', 'done'],
  ['done', 'done'],
])

/** The agents' lists differ only in what they call an item's text. */
export const todosOf = (items: unknown): Todo[] =>
  asList(items)
    .map(asFields)
    .flatMap(({ content, step, subject, title, description, status }) => {
      const text = asText(content ?? step ?? subject ?? title ?? description)
      return text && status !== 'cancelled' ? { text, status: TODO_STATUSES.get(status) ?? 'pending' } : []
    })

export const writeTodos: ToolReader = (fields) => ({
  ...bookkeeping(fields),
  todos: todosOf(fields.todos ?? fields.plan),
})

export const question: ToolReader = (fields) => ({ ...bookkeeping(fields), asksPerson: true })

/** The text of a patch in OpenAI's `*** Begin Patch` format, which comes bare or under a key. */
const patchOf = (args: unknown): string | undefined =>
  asText(args) ?? asText(asFields(args).input) ?? asText(asFields(args).patch)

const PATCHED_FILE = /^[^\S\n\r\u2028\u2029]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):([^\n]*)/gm

export const applyPatch = (_: Fields, args: unknown): ActionDetails => {
  const patch = patchOf(args)
  const paths = Array.from(patch?.matchAll(PATCHED_FILE) ?? [], ([, path = '']) => path.trim())
  return write(paths, patch === undefined ? undefined : { patch })
}

/** The server and tool in a name of the form `mcp__SERVER__TOOL`. */
export function mcpInName(toolName: string): ToolCall['mcp'] {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/s.exec(toolName) ?? []
  return server && tool ? { server, tool } : undefined
}

export function describeWith(tools: ToolTable, { toolName: tool, arguments: args, mcp, dialect }: ToolCall): Action {
  if (mcp) return { kind: 'mcp', tool, target: `${mcp.server}/${mcp.tool}`, paths: [] }
  const reader = (Object.hasOwn(tools, tool) && tools[tool]) || otherTool
  return { tool, ...reader(asFields(args), args, dialect ?? system.shell) }
}
