import { defineMessages } from '../../../shared/i18n.ts'

export const text = defineMessages({
  en: {
    question: 'Give agents more freedom?',
    allows: (where: string) => `Allow without asking, ${where}:`,
    lifts: {
      deny: (where: string) => `No longer deny, ${where}:`,
      ask: (where: string) => `No longer always ask, ${where}:`,
    },
    everywhere: 'everywhere',
    project: (folder: string) => `in the project ${folder}`,
    session: (title: string) => `in the session "${title}"`,
    atOnce: 'This takes effect at once, in running sessions too.',
    confirm: 'Change the rules',
    tooLong: 'This is too long to spell out in a dialog. Shorten it, or add it with "docket rules add".',
    trying: 'Trying rules on past sessions',
  },
  zh: {
    question: '要给智能体更多权限吗？',
    allows: (where) => `${where}，不经询问即允许：`,
    lifts: { deny: (where) => `${where}，不再拒绝：`, ask: (where) => `${where}，不再总是询问：` },
    everywhere: '在所有位置',
    project: (folder) => `在项目 ${folder} 中`,
    session: (title) => `在会话“${title}”中`,
    atOnce: '更改立即生效，对运行中的会话同样如此。',
    confirm: '更改规则',
    tooLong: '内容太长，对话框无法完整显示。请缩短，或用“docket rules add”添加。',
    trying: '正在用过去的会话试验规则',
  },
})
