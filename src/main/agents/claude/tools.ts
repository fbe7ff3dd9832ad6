import { win32 } from 'node:path'
import type { ActionDetails } from '../../../shared/actions.ts'
import { asFields, asList, asText, type Fields } from '../../../shared/json.ts'
import * as tool from '../tools.ts'

function edit(path: unknown, edits: unknown[]): ActionDetails {
  const passages = edits
    .map(asFields)
    .map(({ old_string: from, new_string: to, replace_all: all }) => ({ from, to, all }))
  return tool.replaceOrCreate(path, passages)
}

/** A pattern that is absolute is searched from its own folder, whatever `path` says. */
function glob({ pattern, path }: Fields): ActionDetails {
  const given = asText(pattern) ?? ''
  const folder = win32.isAbsolute(given) ? tool.folderOfGlob(given) : path
  return { ...tool.search(pattern, folder, undefined), namesOnly: true }
}

/** A remote subagent works in Anthropic's cloud, where none of its calls meets the gate. */
const subagent = (fields: Fields): ActionDetails =>
  fields.isolation === 'remote' ? tool.otherTool(fields) : tool.subagent(fields)

function monitor(fields: Fields): ActionDetails {
  if (fields.command !== undefined) return tool.shell(fields.command, 'bash')
  return fields.ws ? tool.fetchUrl(asFields(fields.ws)) : tool.otherTool(fields)
}

/** A tool that uploads or runs the local files under these arguments. */
const usingFiles =
  (...names: string[]) =>
  (fields: Fields): ActionDetails => {
    const [paths, other] = [names.flatMap((name) => tool.texts(fields[name])), tool.otherTool(fields)]
    return { ...other, paths, target: paths.join(', ') || other.target }
  }

export const TOOLS: tool.ToolTable = {
  Bash: ({ command }) => tool.shell(command, 'bash'),
  Monitor: monitor,
  PowerShell: ({ command }) => tool.shell(command, 'powershell'),
  Read: ({ file_path: path }) => tool.read(path),
  LS: ({ path }) => tool.read(path),
  NotebookRead: ({ notebook_path: path }) => tool.read(path),
  Grep: (fields) => tool.search(fields.pattern, fields.path, fields.glob),
  Glob: glob,
  Write: ({ file_path: path, content }) => tool.writeWhole(path, content),
  Edit: (fields) => edit(fields.file_path, [fields]),
  MultiEdit: ({ file_path: path, edits }) => edit(path, asList(edits)),
  // A cell has no lines in the file, so the person is shown the call itself.
  NotebookEdit: (fields) => tool.write(fields.notebook_path, { patch: JSON.stringify(fields, undefined, 2) }),
  WebFetch: tool.fetchUrl,
  Artifact: usingFiles('file_path', 'file_paths'),
  Projects: usingFiles('local_path'),
  Workflow: usingFiles('scriptPath'),
  ReadMcpResourceTool: tool.readMcpResource,
  ReadMcpResourceDirTool: tool.readMcpResource,
  Task: subagent,
  Agent: subagent,
  AskUserQuestion: tool.question,
  ExitPlanMode: tool.question,
  TodoWrite: tool.writeTodos,
  EnterPlanMode: tool.bookkeeping,
  ToolSearch: tool.bookkeeping,
  TaskCreate: tool.bookkeeping,
  TaskGet: tool.bookkeeping,
  TaskList: tool.bookkeeping,
  TaskUpdate: tool.bookkeeping,
  TaskStop: tool.bookkeeping,
  ListAgents: tool.bookkeeping,
  ReportFindings: tool.bookkeeping,
}
