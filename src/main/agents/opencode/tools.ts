import type { ActionDetails, ToolCall } from '../../../shared/actions.ts'
import { asFields, asList, type Fields } from '../../../shared/json.ts'
import * as tool from '../tools.ts'

function edit(path: unknown, edits: unknown[]): ActionDetails {
  const passages = edits.map(asFields).map(({ oldString: from, newString: to, replaceAll: all }) => ({ from, to, all }))
  return tool.replaceOrCreate(path, passages)
}

/** OpenCode has two sets of file tools, which differ in this name. */
const fileOf = ({ filePath, path }: Fields): unknown => filePath ?? path

const patch: tool.ToolTable[string] = (fields) => tool.applyPatch(fields, fields.patchText)

/** An MCP tool is named `SERVER_TOOL`, which nothing tells from a plugin's tool, so only a caller can name its server. */
export const TOOLS: tool.ToolTable = {
  bash: ({ command, workdir }, _, usual) => tool.shell(command, usual, workdir),
  read: (fields) => tool.read(fileOf(fields)),
  list: ({ path }) => tool.read(path ?? '.'),
  lsp: (fields) => tool.read(fileOf(fields)),
  grep: ({ pattern, path, include }) => ({ ...tool.search(pattern, path, include), aroundFiles: true }),
  glob: ({ pattern, path }) => ({ ...tool.search(pattern, path, undefined), namesOnly: true }),
  write: (fields) => tool.writeWhole(fileOf(fields), fields.content),
  edit: (fields) => edit(fileOf(fields), [fields]),
  multiedit: ({ filePath, edits }) => edit(filePath, asList(edits)),
  apply_patch: patch,
  patch,
  webfetch: tool.fetchUrl,
  task: tool.subagent,
  question: tool.question,
  plan_exit: tool.question,
  plan_enter: tool.question,
  read_mcp_resource: tool.readMcpResource,
  skill: tool.bookkeeping,
  todowrite: tool.writeTodos,
  todoread: tool.bookkeeping,
  // It stands in for a call that could not be parsed, and only reports that to the model.
  invalid: tool.bookkeeping,
}

/** An MCP tool is named `SERVER_TOOL`, with an underscore for each unusual character. */
export function mcpToolOf(toolName: string, servers: string[]): ToolCall['mcp'] {
  if (Object.hasOwn(TOOLS, toolName)) return undefined
  const [server] = servers
    .filter((name) => toolName.startsWith(`${name.replace(/[^\w-]/g, '_')}_`))
    .sort((one, other) => other.length - one.length)
  return server === undefined ? undefined : { server, tool: toolName.slice(server.length + 1) }
}
