import { defineMessages } from '../../shared/i18n.ts'

export const text = defineMessages({
  en: {
    newer: (file: string) =>
      `${file} was written by a newer Docket. It has not been changed; upgrade Docket to open it.`,
    noSession: (id: string) => `No session has the id "${id}". "docket list" shows them all.`,
    ambiguous: (id: string) => `Several sessions have an id that starts with "${id}". Give more of it.`,
    noCall: (id: string) => `This session has no call "${id}".`,
    owned: 'Another Docket window or command has this session open. Close it there, or wait for it to finish.',
  },
  zh: {
    newer: (file) => `${file} 由更新版本的 Docket 写入。文件未被改动，请升级 Docket 后再打开。`,
    noSession: (id) => `没有 ID 为“${id}”的会话。可用“docket list”查看全部会话。`,
    ambiguous: (id) => `有多个会话的 ID 以“${id}”开头，请输入更完整的 ID。`,
    noCall: (id) => `此会话中没有调用“${id}”。`,
    owned: '另一个 Docket 窗口或命令正在使用此会话。请在那里关闭它，或等待其结束。',
  },
})
