import { defineMessages } from '../../shared/i18n.ts'

export const text = defineMessages({
  en: {
    noEvent: (seq: number, events: number) => `There is no event ${seq} to withhold: this session has ${events}.`,
    unreadableList: (file: string, cause: string) =>
      `${file} says what to withhold, and cannot be read (${cause}). Correct it, or delete it and choose again.`,
    cannotWrite: (path: string, cause: string) => `${path} could not be written (${cause}). Choose another place.`,
  },
  zh: {
    noEvent: (seq, events) => `没有可隐去的事件 ${seq}：此会话共有 ${events} 个事件。`,
    unreadableList: (file, cause) =>
      `${file} 记录了要隐去的内容，但无法读取（${cause}）。请修正该文件，或删除后重新选择。`,
    cannotWrite: (path, cause) => `无法写入 ${path}（${cause}）。请选择其他位置。`,
  },
})
