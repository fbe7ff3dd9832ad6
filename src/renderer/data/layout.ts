import { create } from 'zustand'
import type { Layout } from '../../shared/api/organise.ts'
import { attempt } from './api.ts'

export const useLayout = create<Layout>(() => ({}))

export const loadLayout = async (): Promise<void> => useLayout.setState((await attempt('layout.get', {})) ?? {})

/** Changes the layout, for later launches too. */
export function arrange(changes: Layout): void {
  useLayout.setState(changes)
  void attempt('layout.set', useLayout.getState())
}
