// What each command does, whether a menu, the palette or a key asks for it.
import { useEffect } from 'react'
import { shallow } from 'zustand/shallow'
import { type CommandContext, type CommandId, commandLabels, isAvailable } from '../../../shared/commands.ts'
import type { SessionEntry } from '../../../shared/views.ts'
import { canReview, canStop } from '../../components/session/status.ts'
import { attempt } from '../../data/api.ts'
import { isPaneShown, openPage, openSession, showPane, useNavigation } from '../../data/navigation.ts'
import { groupBy, showShelf } from '../../data/session-list.ts'
import type { MenuItem } from '../../ui/Menu.tsx'
import { commandFor, shortcutOf } from './keys.ts'
import { showOverlay, useOverlay } from './overlay.ts'
import { archiveSession, openNeighbour, openNextWaiting } from './session-actions.ts'

/** A command that needs a session is run only with one. */
type Action = (session: SessionEntry) => unknown

const audit = (): Promise<typeof import('../audit/actions.ts')> => import('../audit/actions.ts')
const page = (id: string) => (): void => openPage(id)
const tab = (id: string) => (session: SessionEntry) => openSession(session.id, { tab: id })

function find(): void {
  const { sessionId, page: current, params } = useNavigation.getState()
  const within = sessionId ?? (current === 'search' ? params.sessionId : undefined)
  openPage('search', within ? { sessionId: within } : {})
}

const ACTIONS: Record<CommandId, Action> = {
  'new-task': page('new-task'),
  'open-audit-file': async () => (await audit()).openAuditFile(),
  import: page('import'),
  export: async ({ id }) => (await audit()).exportSession(id),
  settings: page('settings'),
  palette: () => showOverlay({ kind: 'palette' }),
  find,
  search: page('search'),
  'next-request': openNextWaiting,
  'next-session': () => openNeighbour(1),
  'previous-session': () => openNeighbour(-1),
  home: page('home'),
  agents: page('agents'),
  ledger: page('ledger'),
  blame: page('blame'),
  usage: page('usage'),
  team: page('team'),
  rules: page('rules'),
  transcript: tab('transcript'),
  tools: tab('tools'),
  timeline: tab('timeline'),
  changes: tab('changes'),
  audit: tab('audit'),
  events: tab('events'),
  review: tab('review'),
  'open-editor': ({ id }) => attempt('files.openEditor', { sessionId: id }),
  'open-terminal': ({ id }) => attempt('files.openTerminal', { sessionId: id }),
  stop: ({ id }) => attempt('sessions.stop', { sessionId: id }),
  'hand-over': ({ id }) => openPage('new-task', { continueFrom: id }),
  rename: (session) => showOverlay({ kind: 'rename', session }),
  'copy-receipt': async ({ id }) => (await audit()).copyReceipt(id),
  archive: (session) => archiveSession(session, true),
  unarchive: (session) => archiveSession(session, false),
  delete: async ({ id }) => (await audit()).deleteSession(id),
  'toggle-pane': () => showPane(!isPaneShown()),
  'group-by-date': () => groupBy('date'),
  'group-by-project': () => groupBy('project'),
  'show-archive': () => showShelf({ archived: true }),
  'zoom-in': () => attempt('layout.zoom', { step: 1 }),
  'zoom-out': () => attempt('layout.zoom', { step: -1 }),
  'zoom-reset': () => attempt('layout.zoom', { step: 0 }),
  shortcuts: () => showOverlay({ kind: 'shortcuts' }),
}

let inView: SessionEntry | undefined

const contextOf = (session: SessionEntry | undefined): CommandContext => ({
  session: session !== undefined,
  reviewable: session !== undefined && canReview(session),
  busy: session !== undefined && canStop(session),
  archived: session?.archived === true,
  unarchived: session?.archived === false,
})

export const canRun = (id: CommandId, session = inView): boolean => isAvailable(id, contextOf(session))

export function runCommand(id: CommandId, session = inView): void {
  if (canRun(id, session)) ACTIONS[id](session!)
}

export const menuItem = (id: CommandId, session?: SessionEntry): MenuItem => ({
  label: commandLabels[id],
  shortcut: shortcutOf(id),
  onSelect: () => runCommand(id, session),
})

export const sessionMenu = (session: SessionEntry): MenuItem[] =>
  (
    [
      'stop',
      'rename',
      'hand-over',
      'open-editor',
      'open-terminal',
      'copy-receipt',
      'archive',
      'unarchive',
      'delete',
    ] as const
  )
    .filter((id) => canRun(id, session))
    .map((id) => menuItem(id, session))

let lastSent: CommandContext | undefined

function setTarget(session: SessionEntry | undefined): void {
  inView = session
  // Deferred, so that switching sessions updates the native menus once.
  queueMicrotask(() => {
    const context = contextOf(inView)
    if (shallow(context, lastSent)) return
    lastSent = context
    void attempt('commands.context', context)
  })
}

/** Makes this the session that commands act on, while it is shown. */
export function useCommandTarget(session: SessionEntry): void {
  useEffect(() => {
    setTarget(session)
    return () => setTarget(undefined)
  }, [session])
}

function runFromOutside(id: CommandId): void {
  const kind = useOverlay.getState().overlay?.kind
  if (id.startsWith('zoom-')) return runCommand(id)
  if (kind && kind !== 'rename') useOverlay.setState({ overlay: null })
  // Leaving a dialog would lose what was typed in it.
  else if (document.querySelector('dialog:modal')) return
  if (id !== kind) runCommand(id)
}

export function watchCommands(): void {
  setTarget(undefined)
  window.docket.onNotice((notice) => notice.type === 'command' && runFromOutside(notice.command as CommandId))
  // The native menu would answer these keys too, but only after the next few had been typed into the wrong place.
  addEventListener('keydown', (event) => {
    const id = event.defaultPrevented || event.isComposing ? undefined : commandFor(event)
    if (!id) return
    event.preventDefault()
    runFromOutside(id)
  })
}
