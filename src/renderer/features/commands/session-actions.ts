import type { SessionEntry } from '../../../shared/views.ts'
import { messages } from '../../components/session/messages.ts'
import { invoke } from '../../data/api.ts'
import { openSession, useNavigation } from '../../data/navigation.ts'
import { listRows } from '../../data/session-groups.ts'
import { useSessionList } from '../../data/session-list.ts'
import { toast, toastFailure } from '../../ui/toast.ts'

const listed = (): SessionEntry[] =>
  listRows(useSessionList.getState(), Date.now()).flatMap((row) => (row.kind === 'session' ? row.session : []))

const placeIn = (sessions: SessionEntry[]): number =>
  sessions.findIndex(({ id }) => id === useNavigation.getState().sessionId)

export function openNeighbour(step: 1 | -1): void {
  const sessions = listed()
  const neighbour = sessions[Math.max(0, placeIn(sessions) + step)]
  if (neighbour) openSession(neighbour.id)
}

export function openNextWaiting(): void {
  const waiting = listed().filter(({ status }) => status === 'waiting')
  const next = waiting[(placeIn(waiting) + 1) % waiting.length]
  if (next) openSession(next.id)
  else toast(messages.noneWaiting)
}

export async function archiveSession(session: SessionEntry, archived: boolean): Promise<void> {
  const undo = { label: messages.undo, run: () => void archiveSession(session, false) }
  try {
    await invoke('sessions.archive', { sessionId: session.id, archived })
    if (archived) toast(messages.movedToArchive(session.title || messages.untitled), 'neutral', undo)
  } catch (error) {
    toastFailure(error)
  }
}
