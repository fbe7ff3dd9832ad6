import { create } from 'zustand'

/** What goes with a prompt beside its text. */
export interface Extras {
  images: File[]
  plan: boolean
}

const NONE: Extras = { images: [], plan: false }

const useAllExtras = create<Record<string, Extras | undefined>>(() => ({}))

/** They last as long as the page, whichever view is showing. */
export const useExtras = (draftName: string): Extras => useAllExtras((all) => all[draftName] ?? NONE)

export function changeExtras(draftName: string, change: Partial<Extras> = NONE): void {
  useAllExtras.setState((all) => ({ [draftName]: { ...(all[draftName] ?? NONE), ...change } }))
}

export async function readExtras({
  images,
  plan,
}: Extras): Promise<{ images: { name: string; data: Uint8Array<ArrayBuffer> }[]; plan: boolean }> {
  return {
    plan,
    images: await Promise.all(
      images.map(async (file) => ({ name: file.name, data: new Uint8Array(await file.arrayBuffer()) })),
    ),
  }
}
