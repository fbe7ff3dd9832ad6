import type { ActionDetails } from '../../../shared/actions.ts'
import type { Fields } from '../../../shared/json.ts'
import * as tool from '../tools.ts'

const edit = ({ file_path: path, old_string: from, new_string: to, replace_all: all }: Fields): ActionDetails =>
  tool.replaceOrCreate(path, [{ from, to, all }])

const shell: tool.ToolTable[string] = ({ command, directory }, _, usual) => tool.shell(command, usual, directory)

const grep = ({ pattern, path, glob, include }: Fields): ActionDetails => tool.search(pattern, path, glob ?? include)

export const TOOLS: tool.ToolTable = {
  run_shell_command: shell,
  monitor: shell,
  read_file: ({ file_path: path, absolute_path: older }) => tool.read(path ?? older),
  read_many_files: ({ paths }) => tool.read(paths),
  list_directory: ({ path }) => tool.read(path),
  grep_search: grep,
  search_file_content: grep,
  glob: ({ pattern, path }) => ({ ...tool.search(pattern, path, undefined), namesOnly: true }),
  write_file: ({ file_path: path, content }) => tool.writeWhole(path, content),
  edit,
  replace: edit,
  notebook_edit: ({ notebook_path: path }) => tool.write(path),
  read_mcp_resource: ({ server_name: server }) => tool.readMcpResource({ server }),
  tool_search: tool.bookkeeping,
  web_fetch: tool.fetchUrl,
  agent: tool.subagent,
  task: tool.subagent,
  ask_user_question: tool.question,
  exit_plan_mode: tool.question,
  enter_plan_mode: tool.bookkeeping,
  todo_write: tool.bookkeeping,
}
