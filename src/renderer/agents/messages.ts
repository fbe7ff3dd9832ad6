import { defineMessages } from '../../shared/i18n.ts'

export const messages = defineMessages({
  en: {
    agents: 'Agents',
    main: 'main',
    showAll: 'Show all',
    earlier: 'Show earlier agents',
    tokens: (count: string) => `${count} tokens`,
    unknown: 'No outcome on record',
  },
  zh: {
    agents: '智能体',
    main: '主智能体',
    showAll: '显示全部',
    earlier: '显示更早的智能体',
    tokens: (count) => `${count} 个 token`,
    unknown: '没有结果记录',
  },
})
