import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export interface Withholding {
  withhold: number[]
  withholdOutput: boolean
  includeContent: boolean
}

/** Keeps an id such as `constructor` from naming something that every object has. */
const PREFIX = 'session:'
const NOTHING: Withholding = { withhold: [], withholdOutput: false, includeContent: false }

/** What to withhold, by session. It is persisted, or an export after a restart would reveal what was held back. */
const useChoices = create<Record<string, Withholding>>()(persist(() => ({}), { name: 'withheld' }))

const choiceIn = (choices: Record<string, Withholding>, sessionId: string): Withholding =>
  choices[PREFIX + sessionId] ?? NOTHING

export const useWithholding = (sessionId: string): Withholding => useChoices((choices) => choiceIn(choices, sessionId))

export const withholdingOf = (sessionId: string): Withholding => choiceIn(useChoices.getState(), sessionId)

export const allWithholding = (): (Withholding & { sessionId: string })[] =>
  Object.entries(useChoices.getState()).map(([key, choice]) => ({ sessionId: key.slice(PREFIX.length), ...choice }))

export function setWithholding(sessionId: string, choice = NOTHING): void {
  useChoices.setState({ [PREFIX + sessionId]: choice })
}

export function toggleWithheld(sessionId: string, seq: number): void {
  const { withhold, ...rest } = withholdingOf(sessionId)
  const next = withhold.includes(seq)
    ? withhold.filter((each) => each !== seq)
    : [...withhold, seq].sort((a, b) => a - b)
  setWithholding(sessionId, { ...rest, withhold: next })
}
