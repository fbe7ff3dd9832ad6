import type { ActionDetails } from '../../../shared/actions.ts'
import { asNumber, asText, type Fields } from '../../../shared/json.ts'
import * as tool from '../tools.ts'

/** Older versions count the replacements instead of allowing several. */
function edit({ file_path: path, old_string: from, new_string: to, ...rest }: Fields): ActionDetails {
  const all = rest.allow_multiple === true || (asNumber(rest.expected_replacements) ?? 1) > 1
  return tool.replaceOrCreate(path, [{ from, to, all }])
}

/** Today's versions ignore `path` and `include`, which older ones took. The glob `*` stands for all files, ignored ones too. */
function grep({ pattern, dir_path: folder, path: older, include_pattern: glob, ...rest }: Fields): ActionDetails {
  const picks = /^[^!]/.test(asText(glob) ?? '')
  const isOpen = !picks && (rest.no_ignore || rest.include)
  return { ...tool.search(pattern, folder ?? older, isOpen ? '*' : glob), alsoHere: !folder && older !== undefined }
}

/** It takes files and globs. With a glob it shows every file that matches, like a search for anything. */
function readMany(fields: Fields): ActionDetails {
  const wanted = [...tool.texts(fields.paths), ...tool.texts(fields.include)]
  const isGlob = (text: string): boolean => /[*?[{]/.test(text)
  const globs = wanted.filter(isGlob)
  const folders = globs.map((glob) => tool.folderOfGlob(glob) || '.')
  const paths = [...wanted.filter((text) => !isGlob(text)), ...new Set(folders)]
  const glob = globs.length === 1 && wanted.length === 1 ? globs[0] : '*'
  return tool.search('.*', paths, glob)
}

/** It fetches every word of its prompt that holds `://`. An action has one address, so a call with several asks. */
function fetchUrls(fields: Fields): ActionDetails {
  const words = `${asText(fields.url) ?? ''} ${asText(fields.prompt) ?? ''}`.split(/\s+/)
  const urls = [...new Set(words.filter((word) => word.includes('://')))]
  return urls.length > 1 ? { kind: 'url', target: urls.join(' '), paths: [] } : tool.fetchUrl({ url: urls[0] })
}

/** It lists resources as `SERVER:URI`, but finds a bare URI, such as `jdbc:mysql://…`, on whichever server has it. */
function readResource({ uri }: Fields): ActionDetails {
  const server = /^([^:]+):[a-z][a-z\d+.-]*:\/\//i.exec(asText(uri) ?? '')?.[1]
  return { ...tool.readMcpResource({ server: server ?? '*' }), kind: 'mcp', anyServer: true }
}

const subagent = ({ agent_name: name, objective }: Fields): ActionDetails => tool.subagent({ name: name ?? objective })

export const TOOLS: tool.ToolTable = {
  run_shell_command: ({ command, dir_path: cwd, directory }, _, usual) => tool.shell(command, usual, cwd ?? directory),
  read_file: ({ file_path: path, absolute_path: older }) => tool.read(path ?? older),
  read_many_files: readMany,
  list_directory: ({ dir_path: path, path: older }) => tool.read(path ?? older),
  grep_search: grep,
  search_file_content: grep,
  glob: (fields) => ({ ...tool.search(fields.pattern, fields.dir_path ?? fields.path, undefined), namesOnly: true }),
  write_file: ({ file_path: path, content }) => tool.writeWhole(path, content),
  replace: edit,
  web_fetch: fetchUrls,
  read_mcp_resource: readResource,
  invoke_agent: subagent,
  delegate_to_agent: subagent,
  codebase_investigator: subagent,
  ask_user: tool.question,
  exit_plan_mode: tool.question,
  enter_plan_mode: tool.bookkeeping,
  list_background_processes: tool.bookkeeping,
  read_background_output: tool.bookkeeping,
  get_internal_docs: tool.bookkeeping,
  write_todos: tool.writeTodos,
  update_topic: tool.bookkeeping,
  complete_task: tool.bookkeeping,
  tracker_create_task: tool.bookkeeping,
  tracker_update_task: tool.bookkeeping,
  tracker_get_task: tool.bookkeeping,
  tracker_list_tasks: tool.bookkeeping,
  tracker_add_dependency: tool.bookkeeping,
  tracker_visualize: tool.bookkeeping,
}

/** Gemini CLI names an MCP tool `mcp_SERVER_TOOL`, and itself ends the server's name at the first underscore. */
export function mcpToolOf(toolName: string): { server: string; tool: string } | undefined {
  const [, server, name] = /^mcp_([^_]+)_(.+)$/s.exec(toolName) ?? []
  return server && name ? { server, tool: name } : undefined
}
