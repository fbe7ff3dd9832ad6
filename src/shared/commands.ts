// Every command of the window. The native menus, the palette, the keyboard and the list of shortcuts all read this.
import { defineMessages } from './i18n.ts'

export interface Command {
  /** An Electron accelerator. */
  keys?: string
  needs?: keyof CommandContext
}

/** What holds for the session in view. */
export interface CommandContext {
  session: boolean
  reviewable: boolean
  busy: boolean
  archived: boolean
  unarchived: boolean
}

const TABLE = {
  'new-task': { keys: 'CmdOrCtrl+N' },
  'open-audit-file': { keys: 'CmdOrCtrl+O' },
  import: {},
  export: { keys: 'CmdOrCtrl+E', needs: 'session' },
  settings: { keys: 'CmdOrCtrl+,' },
  palette: { keys: 'CmdOrCtrl+K' },
  find: { keys: 'CmdOrCtrl+F' },
  search: { keys: 'CmdOrCtrl+Shift+F' },
  'next-request': { keys: 'CmdOrCtrl+J' },
  'next-session': { keys: 'Ctrl+Tab' },
  'previous-session': { keys: 'Ctrl+Shift+Tab' },
  home: { keys: 'CmdOrCtrl+Shift+H' },
  agents: {},
  ledger: {},
  blame: {},
  usage: {},
  team: {},
  rules: {},
  transcript: { keys: 'CmdOrCtrl+1', needs: 'session' },
  tools: { keys: 'CmdOrCtrl+2', needs: 'session' },
  timeline: { keys: 'CmdOrCtrl+3', needs: 'session' },
  changes: { keys: 'CmdOrCtrl+4', needs: 'session' },
  audit: { keys: 'CmdOrCtrl+5', needs: 'session' },
  events: { keys: 'CmdOrCtrl+6', needs: 'session' },
  review: { keys: 'CmdOrCtrl+7', needs: 'reviewable' },
  'open-editor': { needs: 'session' },
  'open-terminal': { needs: 'session' },
  stop: { keys: 'CmdOrCtrl+.', needs: 'busy' },
  'hand-over': { needs: 'session' },
  rename: { keys: 'F2', needs: 'session' },
  'copy-receipt': { needs: 'session' },
  archive: { keys: 'CmdOrCtrl+Shift+A', needs: 'unarchived' },
  unarchive: { needs: 'archived' },
  delete: { needs: 'session' },
  'toggle-pane': { keys: 'CmdOrCtrl+\\', needs: 'session' },
  'group-by-date': {},
  'group-by-project': {},
  'show-archive': {},
  'zoom-in': { keys: 'CmdOrCtrl+=' },
  'zoom-out': { keys: 'CmdOrCtrl+-' },
  'zoom-reset': { keys: 'CmdOrCtrl+0' },
  shortcuts: { keys: 'CmdOrCtrl+/' },
} satisfies Record<string, Command>

export type CommandId = keyof typeof TABLE

export const COMMANDS: Record<CommandId, Command> = TABLE
export const COMMAND_IDS = Object.keys(TABLE) as CommandId[]

export function isAvailable(id: CommandId, context: Partial<CommandContext>): boolean {
  const { needs } = COMMANDS[id]
  return needs === undefined || context[needs] === true
}

export const commandLabels = defineMessages<Record<CommandId, string>>({
  en: {
    'new-task': 'New task',
    'open-audit-file': 'Open an audit file…',
    import: 'Import history',
    export: 'Save the signed audit file…',
    settings: 'Settings',
    palette: 'Command palette',
    find: 'Find in this session',
    search: 'Find in all sessions',
    'next-request': 'Next session that needs you',
    'next-session': 'Next session',
    'previous-session': 'Previous session',
    home: 'Home',
    agents: 'Agents',
    ledger: 'Activity',
    blame: 'Blame',
    usage: 'Usage',
    team: 'Team',
    rules: 'Rules',
    transcript: 'Transcript',
    tools: 'Tools',
    timeline: 'Timeline',
    changes: 'Changes',
    audit: 'Audit',
    events: 'Events',
    review: 'Review',
    'open-editor': 'Open the folder in your editor',
    'open-terminal': 'Open a terminal in the folder',
    stop: 'Stop the task',
    'hand-over': 'Continue with another agent…',
    rename: 'Rename…',
    'copy-receipt': 'Copy the record’s receipt',
    archive: 'Archive',
    unarchive: 'Unarchive',
    delete: 'Delete…',
    'toggle-pane': 'Show or hide the details pane',
    'group-by-date': 'Group sessions by date',
    'group-by-project': 'Group sessions by project',
    'show-archive': 'Show archived sessions',
    'zoom-in': 'Zoom in',
    'zoom-out': 'Zoom out',
    'zoom-reset': 'Actual size',
    shortcuts: 'Keyboard shortcuts',
  },
  zh: {
    'new-task': '新建任务',
    'open-audit-file': '打开审计文件…',
    import: '导入历史',
    export: '保存签名审计文件…',
    settings: '设置',
    palette: '命令面板',
    find: '在此会话中查找',
    search: '在所有会话中查找',
    'next-request': '下一个需要你处理的会话',
    'next-session': '下一个会话',
    'previous-session': '上一个会话',
    home: '首页',
    agents: '智能体',
    ledger: '活动',
    blame: '代码追溯',
    usage: '用量',
    team: '团队',
    rules: '规则',
    transcript: '对话',
    tools: '工具',
    timeline: '时间线',
    changes: '改动',
    audit: '审计',
    events: '事件',
    review: '审阅',
    'open-editor': '在编辑器中打开文件夹',
    'open-terminal': '在文件夹中打开终端',
    stop: '停止任务',
    'hand-over': '换一个智能体继续…',
    rename: '重命名…',
    'copy-receipt': '复制记录的回执',
    archive: '归档',
    unarchive: '取消归档',
    delete: '删除…',
    'toggle-pane': '显示或隐藏详情面板',
    'group-by-date': '按日期分组会话',
    'group-by-project': '按项目分组会话',
    'show-archive': '显示已归档的会话',
    'zoom-in': '放大',
    'zoom-out': '缩小',
    'zoom-reset': '实际大小',
    shortcuts: '键盘快捷键',
  },
})
