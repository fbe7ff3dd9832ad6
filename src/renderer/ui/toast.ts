import { create } from 'zustand'
import { isFailure, messageOf } from '../../shared/errors.ts'

interface Toast {
  text: string
  tone: 'neutral' | 'bad'
  action?: { label: string; run: () => void }
}

const SHOWN_MS = 6000

export const useToasts = create<Toast[]>(() => [])

export function dismiss(gone: Toast): void {
  useToasts.setState((toasts) => toasts.filter((each) => each !== gone), true)
}

/** A failure stays until it is dismissed. */
export function toast(text: string, tone: Toast['tone'] = 'neutral', action?: Toast['action']): void {
  const added = { text, tone, action }
  useToasts.setState((toasts) => [...toasts.filter((each) => each.text !== text).slice(-2), added], true)
  if (tone !== 'bad') setTimeout(() => dismiss(added), SHOWN_MS)
}

export function toastFailure(error: unknown): void {
  if (isFailure(error)) toast(messageOf(error), 'bad')
}
