import { defineMessages } from '../../shared/i18n.ts'

export const text = defineMessages({
  en: {
    notALog: (path: string, agents: string) => `${path} is not an agent log. Docket reads the logs of ${agents}.`,
    auditFile: (path: string) => `${path} is a Docket audit file, not an agent log. Check it with "docket verify".`,
    notUtf8: (path: string) => `${path} is not UTF-8 text. Save it as UTF-8, then import it again.`,
    empty: (path: string) => `${path} holds no conversation, so there is nothing to import.`,
    missing: (path: string) => `${path} does not exist. Check the path.`,
    notAFile: (path: string) => `${path} is neither a file nor a folder.`,
    noLogs: (path: string) => `${path} holds no logs. Docket looks for files that end in .jsonl.`,
    unreadable: (path: string, cause: string) => `${path} could not be read: ${cause}`,
    notStored: (cause: string) =>
      `The import stopped because Docket could not write to its data folder (${cause}). What was imported is kept; import again to go on.`,
  },
  zh: {
    notALog: (path, agents) => `${path} 不是智能体日志。Docket 可以读取 ${agents} 的日志。`,
    auditFile: (path) => `${path} 是 Docket 审计文件，不是智能体日志。请用“docket verify”验证。`,
    notUtf8: (path) => `${path} 不是 UTF-8 文本。请另存为 UTF-8 后重新导入。`,
    empty: (path) => `${path} 中没有对话，没有可导入的内容。`,
    missing: (path) => `${path} 不存在，请检查路径。`,
    notAFile: (path) => `${path} 既不是文件也不是文件夹。`,
    noLogs: (path) => `${path} 中没有日志。Docket 只查找以 .jsonl 结尾的文件。`,
    unreadable: (path, cause) => `无法读取 ${path}：${cause}`,
    notStored: (cause) => `Docket 无法写入数据文件夹（${cause}），导入已停止。已导入的内容会保留，再次导入即可继续。`,
  },
})
