// A session's changes to files, taking them back, and going back in its history.
import { z } from 'zod'
import type { FileChange, FileVersion } from '../events/index.ts'
import type { Call } from '../views.ts'
import { channel, filePath, id, seq, sessionId } from './channel.ts'

export interface ChangedFile extends FileChange {
  /** False if any of it appeared during a command that did not name the file. */
  certain: boolean
  /** Why Docket has no copies to show a diff of. */
  omitted?: FileVersion['omitted']
  /** Known from recorded edits alone, as a file outside the folder is: it has no diff of its own, and cannot be reverted. */
  recordedOnly: boolean
  /** The ids of its content before and after, which name its diff. */
  version: string
  secret: boolean
  /** The calls that changed it, or were running when it changed. */
  callIds: string[]
}

export interface ChangeList {
  files: ChangedFile[]
  /** How many there are in all; `files` is cut at the request's limit. */
  count: number
  linesAdded: number
  linesRemoved: number
  /** Whether the folder was measured around every command, so that the list has what they changed too. */
  measured: boolean
  canCommit: boolean
  worktree: { branch: string; present: boolean } | null
}

/** What taking back a file's certain changes does to it, or with `certain` false, taking back all of them. */
export interface Reversal extends FileChange {
  certain: boolean
  /** Why the file stays as it is. */
  stays?: FileVersion['omitted'] | 'changed-since' | 'in-the-way' | 'failed'
  /** Some hunks stay, because their lines have been changed since. */
  partly?: boolean
}

/** The paths to put back. */
export interface Selection {
  certain: string[]
  uncertain: string[]
}

export interface RewindPreview {
  /** The prompt, to edit and send again. */
  prompt: string
  /** How many prompts the agent will forget. */
  prompts: number
  files: Reversal[]
}

const files = z.object({ certain: z.array(filePath), uncertain: z.array(filePath) })

export const changeChannels = {
  /** `version` is only for the page's cache: it asks again when that changes. */
  'changes.list': channel<ChangeList>()({ sessionId, version: seq, limit: z.int().positive() }),
  'calls.byId': channel<Call[]>()({ sessionId, callIds: z.array(id).max(100) }),
  'diffs.get': channel<string>()({ sessionId, version: z.string().regex(/^\w*:\w*$/) }),
  'changes.preview': channel<Reversal[]>()({ sessionId, path: filePath }),
  'changes.revert': channel<Reversal[]>()({ sessionId, files }),
  /** `seq` is that of a `changes.reverted` event. */
  'changes.undo': channel<Reversal[]>()({ sessionId, seq }),
  /** Null when the person does not confirm. */
  'changes.commit': channel<{ commit: string } | null>()({
    sessionId,
    message: z.string().max(100_000),
    paths: z.array(filePath).min(1),
  }),
  'changes.removeWorktree': channel()({ sessionId }),
  'history.preview': channel<RewindPreview>()({ sessionId, seq }),
  'history.rewind': channel<Reversal[]>()({ sessionId, seq, files }),
  /** With no `seq`, the new session gets a summary in place of the conversation. */
  'history.fork': channel<{ sessionId: string }>()({ sessionId, seq: seq.optional() }),
  'history.compact': channel()({ sessionId }),
}
