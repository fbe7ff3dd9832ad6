import { defineMessages } from '../../shared/i18n.ts'

const files = (count: number): string => (count === 1 ? '1 file' : `${count} files`)

export const messages = defineMessages({
  en: {
    changed: (count: number) => `${files(count)} changed`,
    kinds: { added: 'Added', modified: 'Changed', deleted: 'Deleted' },
    none: 'No file has changed',
    noneHint: 'What the agent changes, by an edit or by a command, shows here.',
    notMeasured:
      'There are no snapshots of this folder, so this lists recorded edits only, and not what commands changed.',
    recordedOnly:
      'Snapshots leave this file out, as they do ignored files and those outside the folder. Select a call to see its edit.',
    noCall: 'No call names this file: a command changed it, or something else did while the agent was working.',
    cut: (shown: number) => `The first ${shown} are listed.`,
    revert: 'Revert',
    revertFile: (path: string) => `Revert ${path}`,
    revertQuestion: 'Put this file back as the session found it?',
    revertDeletes: 'The session made this file, so reverting deletes it.',
    commit: 'Commit…',
    commitTitle: 'Commit changes',
    commitMessage: 'Message',
    commitHint: "The record's receipt is added as a trailer. Each file is committed as it is now.",
    commitCount: (count: number) => `Commit ${files(count)}`,
    committed: (commit: string) => `Committed as ${commit}.`,
    worktree: (branch: string) => `In a worktree, on ${branch}`,
    worktreeGone: (branch: string) =>
      `The worktree was removed. The branch ${branch} stays, and a new prompt brings it back.`,
    removeWorktree: 'Remove worktree',
    whileBusy: 'Stop the agent, or let it finish, first.',
  },
  zh: {
    changed: (count) => `改动了 ${count} 个文件`,
    kinds: { added: '新增', modified: '修改', deleted: '删除' },
    none: '没有文件被改动',
    noneHint: '智能体通过编辑或命令所做的改动都会显示在这里。',
    notMeasured: '此文件夹没有快照，因此这里只列出已记录的编辑，不含命令造成的改动。',
    recordedOnly: '快照不包含此文件（被忽略的文件和文件夹之外的文件都不包含）。选择一个调用可查看其编辑。',
    noCall: '没有调用提到此文件：它由某条命令改动，或在智能体工作期间被其他程序改动。',
    cut: (shown) => `仅列出前 ${shown} 个。`,
    revert: '还原',
    revertFile: (path) => `还原 ${path}`,
    revertQuestion: '把此文件还原为会话改动前的样子？',
    revertDeletes: '此文件由该会话创建，还原会将其删除。',
    commit: '提交…',
    commitTitle: '提交改动',
    commitMessage: '提交说明',
    commitHint: '记录的回执会作为尾注加入。每个文件按当前内容提交。',
    commitCount: (count) => `提交 ${count} 个文件`,
    committed: (commit) => `已提交为 ${commit}。`,
    worktree: (branch) => `位于工作树，分支 ${branch}`,
    worktreeGone: (branch) => `工作树已移除。分支 ${branch} 仍保留，发送新的提示词会重建工作树。`,
    removeWorktree: '移除工作树',
    whileBusy: '请先停止智能体或等待其结束。',
  },
})
