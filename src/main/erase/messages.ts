import type { SecretReach } from '../../shared/audit/record.ts'
import { seqList } from '../../shared/audit/words.ts'
import { defineMessages, plural } from '../../shared/i18n.ts'

export const text = defineMessages({
  en: {
    nothingToErase: (seq: number) => `There is no event ${seq} in this session, or it is already erased.`,
    notFound: 'Nothing that Docket keeps holds that text.',
    tooShort: (characters: number) => `A secret to erase has at least ${characters} characters.`,
    wordOfTheRecord: 'That text is one of the words that the record itself is made of, so it cannot be erased.',
    notEverywhere: 'It is removed everywhere but here:',
    leftInEdited: (id: string) =>
      `Session ${id} does not verify, and a new signature would hide that. Delete it, or accept it and erase again.`,
    leftInDamaged: (id: string) => `Session ${id} holds it in a damaged part of its record. Delete that session.`,
    restoredInDamaged: (id: string) =>
      `Session ${id} holds an erased secret in a damaged part of its record. Delete that session.`,
    leftInDamagedBackup: (file: string) => `The backup ${file} holds it in a damaged part. Delete that backup.`,
    leftInBackup: (file: string, cause: string) => `The backup ${file} could not be changed (${cause}). Delete it.`,
    confirmSecret: ({ events, sessionIds, received }: SecretReach) =>
      `Erase this secret from ${plural(events, 'event')} in ${plural(sessionIds.length, 'session')} for good?${received.length > 0 ? ` This deletes ${plural(received.length, 'session')} received from others, which only the signer could mask.` : ''}`,
    secretDetail:
      'The events stay, with a mask in its place and a signed note. It also leaves the search index and Docket’s backups, and is never stored again. Runtime logs and snapshots of files that hold it are deleted, so those sessions can continue only from a summary. Earlier exports and your own files are not changed.',
    lasting: (seq: number, type: string) =>
      `Event ${seq} (${type}) says what this record is, and cannot be erased. Delete the whole session instead.`,
    residue:
      'It is removed from the record, but another program is reading the database, so a copy may remain in docket.db-wal. Close that program and Docket to clear it.',
    confirmErase: (seqs: number[]) => `Erase ${plural(seqs.length, 'event')} (${seqList(seqs)}) for good?`,
    eraseDetail:
      'Their content leaves the store, the search index and Docket’s backups, and a signed note takes its place. The runtime’s own logs of this session and its forks are deleted too, so they can continue only from a summary. Earlier exports and the snapshots of your project’s files are not changed.',
    confirmDelete: (title: string) => `Delete “${title}” for good?`,
    deleteDetail:
      'Its events, its search entries and the runtime’s own log of it are removed, from Docket’s backups too. Its forks lose their runtime logs, and can continue only from a summary. A note of the deletion stays, with the last receipt. Your project’s files and any worktree stay. Their snapshots go with the project’s last session.',
  },
  zh: {
    nothingToErase: (seq) => `此会话中没有事件 ${seq}，或它已被抹除。`,
    notFound: 'Docket 保存的内容中没有该文本。',
    tooShort: (characters) => `要抹除的机密至少需要 ${characters} 个字符。`,
    wordOfTheRecord: '该文本是记录本身使用的词，不能抹除。',
    notEverywhere: '除以下位置外，其余位置均已移除：',
    leftInEdited: (id) => `会话 ${id} 未通过验证，重新签名会掩盖这一点。请删除它，或接受它后再次抹除。`,
    leftInDamaged: (id) => `会话 ${id} 的记录中有一处已损坏，其中含有该机密。请删除该会话。`,
    restoredInDamaged: (id) => `会话 ${id} 的记录中有一处已损坏，其中含有已抹除的机密。请删除该会话。`,
    leftInDamagedBackup: (file) => `备份 ${file} 中有一处已损坏，其中含有该机密。请删除该备份。`,
    leftInBackup: (file, cause) => `无法更改备份 ${file}（${cause}）。请删除它。`,
    confirmSecret: ({ events, sessionIds, received }) =>
      `从 ${sessionIds.length} 个会话的 ${events} 个事件中永久抹除此机密？${received.length > 0 ? `其中 ${received.length} 个来自他人的会话只有签名者才能加掩码，将被删除。` : ''}`,
    secretDetail:
      '这些事件会保留，机密由掩码代替，并留下一条已签名的说明。它也会从搜索索引和 Docket 的备份中移除，今后不再存储。包含它的运行时日志和文件快照会被删除，这些会话只能根据摘要继续。此前的导出和你自己的文件不受影响。',
    lasting: (seq, type) => `事件 ${seq}（${type}）说明了此记录的性质，不能抹除。请改为删除整个会话。`,
    residue:
      '内容已从记录中移除，但另一个程序正在读取数据库，docket.db-wal 中可能仍有副本。关闭该程序和 Docket 即可清除。',
    confirmErase: (seqs) => `永久抹除 ${seqs.length} 个事件（${seqList(seqs)}）？`,
    eraseDetail:
      '其内容将从存储、搜索索引和 Docket 的备份中移除，并留下一条已签名的说明。此会话及其分支的运行时日志也会被删除，它们只能根据摘要继续。此前的导出以及项目文件的快照不受影响。',
    confirmDelete: (title) => `永久删除“${title}”？`,
    deleteDetail:
      '其事件、搜索条目和运行时自己的日志都将被移除（包括 Docket 的备份），只留下一条带有最后回执的删除记录。其分支会失去运行时日志，只能根据摘要继续。项目中的文件和工作树都会保留；文件快照随该项目的最后一个会话一并删除。',
  },
})
