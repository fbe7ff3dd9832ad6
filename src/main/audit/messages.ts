import { seqList } from '../../shared/audit/words.ts'
import { defineMessages, plural } from '../../shared/i18n.ts'

export const text = defineMessages({
  en: {
    inUse: 'This session is open in a Docket window or command. Stop it there, or wait for it to finish.',
    receivedIsReadOnly:
      'This session came as an audit file, and only its signer can withhold or erase events. You can delete it whole.',
    nothingToShow: 'The file verifies, but every event in it is withheld, so there is nothing to show.',
    fileChanged: (path: string) => `${path} changed while it was being read. Open it again.`,
    noEvent: (seq: number, events: number) => `There is no event ${seq} to withhold: this session has ${events}.`,
    nothingToErase: (seq: number) => `There is no event ${seq} in this session, or it is already erased.`,
    notFound: 'No event of this session holds that text.',
    lasting: (seq: number, type: string) =>
      `Event ${seq} (${type}) says what this record is, and cannot be erased. Delete the whole session instead.`,
    residue:
      'It is removed from the record, but another program is reading the database, so a copy may remain in docket.db-wal. Close that program and Docket to clear it.',
    cannotWrite: (path: string, cause: string) => `${path} could not be written (${cause}). Choose another place.`,
    confirmErase: (seqs: number[]) => `Erase ${plural(seqs.length, 'event')} (${seqList(seqs)}) for good?`,
    eraseDetail:
      'Their content leaves the store and the search index, and a signed note takes its place. The runtime’s own log of this session is deleted too, so the agent can continue only from a summary. Earlier exports, backups, and the snapshots of your project’s files are not changed.',
    confirmDelete: (title: string) => `Delete “${title}” for good?`,
    deleteDetail:
      'Its events, its search entries and the runtime’s own log of it are removed. A note of the deletion stays, with the last receipt. Your project’s files and any worktree stay. Their snapshots go with the project’s last session.',
  },
  zh: {
    inUse: '此会话正在某个 Docket 窗口或命令中使用。请在那里停止它，或等待其结束。',
    receivedIsReadOnly: '此会话来自审计文件，只有其签名者才能隐去或抹除事件。你可以将其整个删除。',
    nothingToShow: '文件通过了验证，但其中所有事件都已隐去，没有可显示的内容。',
    fileChanged: (path) => `${path} 在读取过程中被改动，请重新打开。`,
    noEvent: (seq, events) => `没有可隐去的事件 ${seq}：此会话共有 ${events} 个事件。`,
    nothingToErase: (seq) => `此会话中没有事件 ${seq}，或它已被抹除。`,
    notFound: '此会话中没有事件包含该文本。',
    lasting: (seq, type) => `事件 ${seq}（${type}）说明了此记录的性质，不能抹除。请改为删除整个会话。`,
    residue:
      '内容已从记录中移除，但另一个程序正在读取数据库，docket.db-wal 中可能仍有副本。关闭该程序和 Docket 即可清除。',
    cannotWrite: (path, cause) => `无法写入 ${path}（${cause}）。请选择其他位置。`,
    confirmErase: (seqs) => `永久抹除 ${seqs.length} 个事件（${seqList(seqs)}）？`,
    eraseDetail:
      '其内容将从存储和搜索索引中移除，并留下一条已签名的说明。运行时自己的会话日志也会被删除，智能体只能根据摘要继续。此前的导出、备份以及项目文件的快照不受影响。',
    confirmDelete: (title) => `永久删除“${title}”？`,
    deleteDetail:
      '其事件、搜索条目和运行时自己的日志都将被移除，只留下一条带有最后回执的删除记录。项目中的文件和工作树都会保留；文件快照随该项目的最后一个会话一并删除。',
  },
})
