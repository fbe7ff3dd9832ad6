import type { ReactNode } from 'react'
import { defineMessages } from '../../../shared/i18n.ts'
import { oneLine, revealHidden } from '../../../shared/text.ts'
import { whoInView } from '../../components/calls/wording.ts'
import { AnsiOutput } from '../../components/content/AnsiOutput.tsx'
import { attempt } from '../../data/api.ts'
import { dotted } from '../../ui/format.ts'
import { Marker } from './markers.tsx'
import type { RowProps } from './row-props.ts'

const messages = defineMessages({
  en: {
    created: (branch: string, start: string) => `Worktree on ${branch}, from ${start}`,
    brought: (names: string) => `with ${names}`,
    ran: (command: string) => `ran ${command}`,
    setupFailed: (command: string) => `The set-up command failed: ${command}`,
    updated: (who: string, base: string) => `${who} merged ${base} into the worktree`,
    conflicts: (names: string) => `conflicts in ${names}`,
    conflicted: (base: string) => `Not merged with ${base}`,
    landed: (who: string, base: string, commit: string, squash: boolean) =>
      `${who} ${squash ? 'squashed' : 'merged'} this into ${base} as ${commit}`,
    pushed: (who: string, branch: string, remote: string) => `${who} pushed ${branch} to ${remote}`,
    pullRequest: 'Pull request',
    removed: (who: string, branch: string, deleted: boolean) =>
      deleted
        ? `${who} removed the worktree and the branch ${branch}`
        : `${who} removed the worktree. The branch ${branch} stays`,
  },
  zh: {
    created: (branch, start) => `工作树位于分支 ${branch}，起点为 ${start}`,
    brought: (names) => `已带入 ${names}`,
    ran: (command) => `已运行 ${command}`,
    setupFailed: (command) => `准备命令失败：${command}`,
    updated: (who, base) => `${who}将 ${base} 合并到了工作树`,
    conflicts: (names) => `冲突：${names}`,
    conflicted: (base) => `未能与 ${base} 合并`,
    landed: (who, base, commit, squash) =>
      `${who}将这些工作${squash ? '压缩合并' : '合并'}到了 ${base}，提交为 ${commit}`,
    pushed: (who, branch, remote) => `${who}将 ${branch} 推送到了 ${remote}`,
    pullRequest: '拉取请求',
    removed: (who, branch, deleted) =>
      deleted ? `${who}移除了工作树和分支 ${branch}` : `${who}移除了工作树，分支 ${branch} 仍保留`,
  },
})

const listed = (names: string[]): string => oneLine(names.slice(0, 50).join(', '), 120)

const Step = ({ parts }: { parts: (string | false | undefined)[] }): ReactNode => (
  <Marker>{revealHidden(dotted(...parts))}</Marker>
)

export function WorktreeCreated({ event: { data } }: RowProps<'worktree.created'>): ReactNode {
  const { branch, base, commit, submodules, packages, copied, setup, problems } = data
  const brought = listed([...packages, ...submodules, ...copied])
  const failed = setup && setup.exitCode !== 0 ? setup : undefined
  return (
    <>
      <Step
        parts={[
          messages.created(branch, base ?? commit.slice(0, 8)),
          brought && messages.brought(brought),
          setup && !failed && messages.ran(oneLine(setup.command, 80)),
        ]}
      />
      {(failed || problems.length > 0) && (
        <div className="mt-2 rounded-xl bg-warn-soft px-3.5 py-2.5 wrap-anywhere whitespace-pre-wrap text-warn">
          {revealHidden([...problems, ...(failed ? [messages.setupFailed(failed.command)] : [])].join('\n'))}
          {failed && <AnsiOutput text={failed.output} />}
        </div>
      )}
    </>
  )
}

export const WorktreeUpdated = ({ event: { data } }: RowProps<'worktree.updated'>): ReactNode => (
  <Step
    parts={[
      messages.updated(whoInView(), data.base),
      data.conflicts.length > 0 && messages.conflicts(listed(data.conflicts)),
    ]}
  />
)

export const WorktreeConflicted = ({ event: { data } }: RowProps<'worktree.conflicted'>): ReactNode => (
  <Step parts={[messages.conflicted(data.base), messages.conflicts(listed(data.conflicts))]} />
)

export const WorktreeLanded = ({ event: { data } }: RowProps<'worktree.landed'>): ReactNode => (
  <Step parts={[messages.landed(whoInView(), data.base, data.after.slice(0, 8), data.squash)]} />
)

export const WorktreePushed = ({ event: { data } }: RowProps<'worktree.pushed'>): ReactNode => (
  <Step parts={[messages.pushed(whoInView(), data.branch, data.remote)]} />
)

export const PullRequestOpened = ({ event: { data } }: RowProps<'worktree.pull_request_opened'>): ReactNode => (
  <Marker>
    <button
      type="button"
      className="rounded text-accent hover:underline"
      onClick={() => void attempt('links.open', { url: data.url })}
    >
      {revealHidden(dotted(messages.pullRequest, data.url))}
    </button>
  </Marker>
)

export const WorktreeRemoved = ({ event: { data } }: RowProps<'worktree.removed'>): ReactNode => (
  <Step parts={[messages.removed(whoInView(), data.branch, data.deletedAt !== undefined)]} />
)
