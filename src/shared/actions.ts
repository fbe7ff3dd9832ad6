import { asFields, asList, asText, type Fields } from './json.ts'

export type ActionKind = 'shell' | 'read' | 'search' | 'write' | 'url' | 'agent' | 'mcp' | 'tool'

/** What a tool call sets out to do, in the same terms for every agent's tools. */
export interface Action {
  kind: ActionKind
  /** The command, path or address as the call gave it. */
  target: string
  /** The files and folders that a read, search or write names, as given. */
  paths: string[]
}

const TOOLS_BY_KIND: Partial<Record<ActionKind, string[]>> = {
  shell: [
    'bash',
    'powershell',
    'Bash',
    'PowerShell',
    'shell',
    'shell_command',
    'exec_command',
    'local_shell',
    'container.exec',
  ],
  read: ['view', 'Read', 'view_image', 'LS', 'NotebookRead', 'read_file', 'list_dir'],
  search: ['grep', 'rg', 'glob', 'Grep', 'Glob', 'grep_files'],
  write: ['create', 'edit', 'apply_patch', 'Write', 'Edit', 'MultiEdit', 'NotebookEdit'],
  url: ['web_fetch', 'WebFetch'],
  agent: ['task', 'Task', 'Agent', 'spawn_agent'],
}

const KIND_OF_TOOL = new Map(
  Object.entries(TOOLS_BY_KIND).flatMap(([kind, tools]) => tools.map((tool) => [tool, kind as ActionKind] as const)),
)

const texts = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string')

/** The text of an `apply_patch` call, which comes bare or under a key. */
export const patchOf = (args: unknown): string | undefined =>
  asText(args) ?? asText(asFields(args).input) ?? asText(asFields(args).patch)

const patchedPaths = (patch: string): string[] =>
  Array.from(
    patch.matchAll(/^[^\S\n\r\u2028\u2029]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):([^\n]*)/gm),
    ([, path = '']) => path.trim(),
  )

/** Codex gives a command as an argument list, usually `bash -lc SCRIPT`. */
function commandOf(command: unknown): string {
  const words = texts(asList(command))
  return asText(command) ?? (words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? (words[2] ?? '') : words.join(' '))
}

function kindOf(toolName: string, { command }: Fields): ActionKind {
  // Older Copilot versions have one tool that both reads and writes.
  if (toolName === 'str_replace_editor') return command === 'view' ? 'read' : 'write'
  // A Codex script, which counts as a command when it runs some.
  if (toolName === 'exec' && command !== undefined) return 'shell'
  return KIND_OF_TOOL.get(toolName) ?? 'tool'
}

export function describeCall(toolName: string, args: unknown, mcp?: { server: string; tool: string }): Action {
  if (mcp) return { kind: 'mcp', target: `${mcp.server}/${mcp.tool}`, paths: [] }
  const fields = asFields(args)
  const kind = kindOf(toolName, fields)
  switch (kind) {
    case 'shell':
      return { kind, target: commandOf(fields.command ?? fields.cmd), paths: [] }
    case 'read':
    case 'write': {
      const paths =
        toolName === 'apply_patch'
          ? patchedPaths(patchOf(args) ?? '')
          : texts(fields.path ?? fields.file_path ?? fields.notebook_path ?? fields.dir_path)
      return { kind, target: paths.join(', '), paths }
    }
    case 'search':
      return { kind, target: asText(fields.pattern) ?? '', paths: [...texts(fields.paths), ...texts(fields.path)] }
    case 'url':
      return { kind, target: asText(fields.url) ?? '', paths: [] }
    default:
      return {
        kind,
        target:
          asText(
            fields.description ?? fields.question ?? fields.query ?? fields.name ?? fields.task_name ?? fields.skill,
          ) ?? '',
        paths: [],
      }
  }
}
