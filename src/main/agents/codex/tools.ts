import { win32 } from 'node:path'
import type { Dialect } from '../../../shared/actions.ts'
import { asList, asText } from '../../../shared/json.ts'
import { programName } from '../../policy/shell/script.ts'
import * as tool from '../tools.ts'

const DIALECTS = new Map<string, Dialect>([
  ...['pwsh', 'powershell', 'cmd'].map((name) => [name, 'powershell'] as const),
  ...['bash', 'sh', 'zsh', 'dash'].map((name) => [name, 'bash'] as const),
])

const dialectOf = (program: unknown): Dialect | undefined => DIALECTS.get(programName(asText(program) ?? ''))

/** The script of an argument list such as `bash -lc SCRIPT` or `powershell.exe -NoProfile -Command SCRIPT`. */
function scriptIn(words: string[]): string | undefined {
  const dialect = dialectOf(words[0])
  if (dialect !== 'powershell')
    return dialect && words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? words[2] : undefined
  const at = words.findIndex((word) => /^(-c|-command|\/c)$/i.test(word))
  return at === -1 ? undefined : words.slice(at + 1).join(' ')
}

const PATCH_PROGRAM = /^apply_?patch$/
const PATCH_SCRIPT = /^\s*apply_?patch\s*<<\s*['"]?(\w+)['"]?\n(\*\*\* Begin Patch\n.*\n\*\*\* End Patch)\n\1\s*$/s

/** Codex applies a patch itself when a command does nothing but pass one to `apply_patch`. */
function patchIn(words: string[], line: string): string | undefined {
  if (words.length === 2 && PATCH_PROGRAM.test(words[0] ?? '')) return words[1]
  const [, end, patch] = PATCH_SCRIPT.exec(line) ?? []
  return patch?.split('\n').includes(end ?? '') ? undefined : patch
}

/** A command is a line, or an argument list. */
const shell: tool.ToolTable[string] = (fields, _, usual) => {
  const [command, folder] = [fields.command ?? fields.cmd, asText(fields.workdir ?? fields.working_directory)]
  const words = tool.texts(asList(command))
  const line = asText(command) ?? scriptIn(words) ?? words.join(' ')
  const patch = patchIn(words, line)
  if (patch === undefined) return tool.shell(line, dialectOf(words[0] ?? fields.shell) ?? usual, folder)
  const inFolder = (path: string): string => (folder && !win32.isAbsolute(path) ? `${folder}/${path}` : path)
  const moved = patch.replace(
    /^([ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): *)(.+)/gm,
    (_all, head: string, path: string) => head + inFolder(path),
  )
  return tool.applyPatch(fields, moved)
}

export const TOOLS: tool.ToolTable = {
  shell,
  shell_command: shell,
  exec_command: shell,
  local_shell: shell,
  'container.exec': shell,
  // A script, which counts as a command when it runs some.
  exec: (fields, args, usual) => (fields.command === undefined ? tool.otherTool(fields) : shell(fields, args, usual)),
  read_file: ({ path, file_path: file }) => tool.read(path ?? file),
  view_image: ({ path }) => tool.read(path),
  list_dir: ({ path, dir_path: folder }) => tool.read(path ?? folder),
  grep_files: ({ pattern, path, glob }) => tool.search(pattern, path, glob),
  apply_patch: tool.applyPatch,
  spawn_agent: tool.subagent,
  request_user_input: tool.question,
  update_plan: tool.writeTodos,
  // With no text it only reads what a running command has printed.
  write_stdin: (fields) => (fields.chars ? tool.otherTool({ description: fields.chars }) : tool.bookkeeping(fields)),
  read_mcp_resource: tool.readMcpResource,
  wait: tool.bookkeeping,
  sleep: tool.bookkeeping,
  curr_time: tool.bookkeeping,
  // These three wait for nobody: their text comes as a reply.
  request_user_input_async: tool.bookkeeping,
  send_message_to_user_async: tool.bookkeeping,
  send_user_message_async: tool.bookkeeping,
  tool_search: tool.bookkeeping,
  get_goal: tool.bookkeeping,
  list_agents: tool.bookkeeping,
  list_agent_models: tool.bookkeeping,
  send_input: tool.bookkeeping,
  send_message: tool.bookkeeping,
  followup_task: tool.bookkeeping,
  wait_agent: tool.bookkeeping,
  interrupt_agent: tool.bookkeeping,
  resume_agent: tool.bookkeeping,
  close_agent: tool.bookkeeping,
}
