import { defineMessages } from '../../shared/i18n.ts'

export const text = defineMessages({
  en: {
    notPrompt: 'That event is not a prompt.',
    notChanged: "None of the agent's changes is left to take back there.",
    stays: (path: string, reason: string) => `${path} stays as it is. ${reason}.`,
    nothingToUndo: 'There are no file changes to undo.',
    emptyMessage: 'The commit needs a message.',
    noReceipt: 'The record could not be signed, so there is no receipt to put in the commit. The Audit tab says why.',
    worktreeInUse:
      'A fork of this session is using the worktree. Stop it, or try again two minutes after its last run.',
    noWorktree: 'This session has no worktree.',
  },
  zh: {
    notPrompt: '该事件不是提示词。',
    notChanged: '那里已没有可撤回的智能体改动。',
    stays: (path, reason) => `${path} 保持不变。${reason}。`,
    nothingToUndo: '没有可撤销的文件改动。',
    emptyMessage: '提交需要填写说明。',
    noReceipt: '记录未能签名，因此没有可写入提交的回执。原因见“审计”标签页。',
    worktreeInUse: '此会话的一个分叉正在使用该工作树。请先停止它，或在其最后一次运行结束两分钟后重试。',
    noWorktree: '此会话没有工作树。',
  },
})
