import { defineMessages, plural } from '../../../shared/i18n.ts'

export const messages = defineMessages({
  en: {
    rewindTo: 'Rewind to before this prompt',
    forkFrom: 'Fork from before this prompt',
    rewind: 'Rewind',
    rewinding: 'Rewinding…',
    forgets: (prompts: number) =>
      `The agent forgets ${prompts === 1 ? 'this prompt' : `these ${prompts} prompts`} and all that followed. The record keeps it all, marked as rewound.`,
    putsBack: (count: number) =>
      count === 0
        ? 'No file will change.'
        : `${plural(count, 'file')} will go back. What you wrote stays, and you can undo this.`,
    noFiles: 'The agent has changed no file since then.',
    rewound: 'Rewound',
    rewoundTo: (prompt: string) => `Rewound to before ${prompt ? `“${prompt}”` : 'an earlier prompt'}`,
    forked: (title: string) => `Forked from “${title}”`,
    summarised: (title: string) => `Continued from a summary of “${title}”`,
    continueElsewhere: 'Continue in a new session',
    compacted: (tokens: string | null) =>
      `The conversation was summarised${tokens ? `, freeing ${tokens} tokens` : ''}`,
    reverted: (who: string, paths: string, count: number) =>
      `${who} put back ${count === 1 ? paths : plural(count, 'file')}`,
    undid: (who: string, paths: string, count: number) =>
      `${who} undid putting back ${count === 1 ? paths : plural(count, 'file')}`,
    commitMade: (commit: string, subject: string, certain: boolean) =>
      `${certain ? 'The agent committed' : 'Committed while a command ran:'} ${commit} “${subject}”`,
    committed: (who: string, count: number, commit: string) =>
      `${who} committed ${count ? plural(count, 'file') : 'a link to this session'} as ${commit}`,
  },
  zh: {
    rewindTo: '回退到这条提示词之前',
    forkFrom: '从这条提示词之前分叉',
    rewind: '回退',
    rewinding: '正在回退…',
    forgets: (prompts) => `智能体会忘记这 ${prompts} 条提示词及其后的一切。记录仍会全部保留，并标为已回退。`,
    putsBack: (count) =>
      count === 0 ? '不会改动任何文件。' : `将还原 ${count} 个文件。你写的内容会保留，此操作也可以撤销。`,
    noFiles: '此后智能体没有改动文件。',
    rewound: '已回退',
    rewoundTo: (prompt) => `已回退到${prompt ? `“${prompt}”` : '较早的一条提示词'}之前`,
    forked: (title) => `分叉自“${title}”`,
    summarised: (title) => `根据“${title}”的摘要继续`,
    continueElsewhere: '在新会话中继续',
    compacted: (tokens) => `对话已被总结${tokens ? `，释放了 ${tokens} 个 token` : ''}`,
    reverted: (who, paths, count) => `${who}还原了 ${count === 1 ? paths : `${count} 个文件`}`,
    undid: (who, paths, count) => `${who}撤销了对 ${count === 1 ? `${paths} ` : `${count} 个文件`}的还原`,
    commitMade: (commit, subject, certain) =>
      `${certain ? '智能体提交了' : '命令运行期间产生了提交'} ${commit}“${subject}”`,
    committed: (who, count, commit) => `${who}提交了${count ? ` ${count} 个文件` : '指向此会话的链接'}（${commit}）`,
  },
})
