import { defineMessages } from '../../shared/i18n.ts'

export const text = defineMessages({
  en: {
    notPrompt: 'That event is not a prompt.',
    notChanged: (path: string) => `${path} is not among this session's changes any more.`,
    changedSince: (path: string) =>
      `${path} has changed since the agent left it, or was there before. Reverting would lose that, so nothing was done.`,
    emptyMessage: 'The commit needs a message.',
    noReceipt: 'The record could not be sealed, so there is no receipt to put in the commit. The Audit tab says why.',
    worktreeInUse:
      'A fork of this session is using the worktree. Stop it, or try again two minutes after its last run.',
    noWorktree: 'This session has no worktree.',
  },
  zh: {
    notPrompt: '该事件不是提示词。',
    notChanged: (path) => `${path} 已不在此会话的改动之中。`,
    changedSince: (path) => `${path} 在智能体之后又被改动过，或原本就存在。还原会丢失这些内容，因此未做任何操作。`,
    emptyMessage: '提交需要填写说明。',
    noReceipt: '记录未能封存，因此没有可写入提交的回执。原因见“审计”标签页。',
    worktreeInUse: '此会话的一个分叉正在使用该工作树。请先停止它，或在其最后一次运行结束两分钟后重试。',
    noWorktree: '此会话没有工作树。',
  },
})
