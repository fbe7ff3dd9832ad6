import { defineMessages } from '../../shared/i18n.ts'

export const messages = defineMessages({
  en: {
    sidebar: 'Sessions and pages',
    search: 'Search everything',
    pages: 'Pages',
    sidebarWidth: 'Width of the sidebar',
  },
  zh: {
    sidebar: '会话与页面',
    search: '搜索全部内容',
    pages: '页面',
    sidebarWidth: '侧边栏宽度',
  },
})
