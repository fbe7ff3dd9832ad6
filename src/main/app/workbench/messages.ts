import { defineMessages } from '../../../shared/i18n.ts'

export const text = defineMessages({
  en: {
    questionGone: 'That question has ended.',
    hasQuestion: 'An agent is waiting for your answer.',
    commitQuestion: (count: number) => (count === 1 ? 'Commit 1 file?' : `Commit ${count} files?`),
    commitDetail: "Git runs this repository's commit hooks, as it does in a terminal.",
    commit: 'Commit',
    discardQuestion: 'Remove the worktree and lose this work?',
    discardDetail: 'Its branch stays, but these are in no commit on a branch:',
    discard: 'Discard and remove',
    more: (count: number) => `and ${count} more`,
  },
  zh: {
    questionGone: '该问题已结束。',
    hasQuestion: '有智能体在等待你的回答。',
    commitQuestion: (count) => `提交 ${count} 个文件？`,
    commitDetail: 'Git 会像在终端中一样运行此仓库的提交钩子。',
    commit: '提交',
    discardQuestion: '移除工作树并丢弃这些工作？',
    discardDetail: '分支会保留，但以下内容不在任何分支的提交中：',
    discard: '丢弃并移除',
    more: (count) => `另有 ${count} 项`,
  },
})
