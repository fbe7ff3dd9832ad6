// The window's place, size, zoom and layout, from one launch to the next.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, type BrowserWindow } from 'electron'
import { z } from 'zod'
import { layoutShape } from '../../shared/api/organise.ts'
import type { AppContext } from './context.ts'
import { handle } from './ipc.ts'

const ZOOM_FACTORS = [0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2]
const SAVE_DELAY_MS = 300

const stateSchema = z.object({
  bounds: z
    .object({ x: z.int32(), y: z.int32(), width: z.int32().positive(), height: z.int32().positive() })
    .optional(),
  maximised: z.boolean().default(false),
  zoom: z.literal(ZOOM_FACTORS).default(1),
  layout: z.object(layoutShape).default({}),
})
type WindowState = z.infer<typeof stateSchema>

const stateFile = (): string => join(app.getPath('userData'), 'window.json')

export function readWindowState(): WindowState {
  try {
    return stateSchema.parse(JSON.parse(readFileSync(stateFile(), 'utf8')))
  } catch {
    // A missing or damaged state file only means that the window opens with defaults.
    return stateSchema.parse({})
  }
}

const isPlain = (window: BrowserWindow): boolean =>
  window.isVisible() && !window.isMinimized() && !window.isFullScreen()

export function rememberWindow(
  { page: { window }, onQuit }: Pick<AppContext, 'page' | 'onQuit'>,
  state: WindowState,
): void {
  let saving: NodeJS.Timeout | undefined

  function save(): void {
    clearTimeout(saving)
    try {
      writeFileSync(stateFile(), JSON.stringify(state))
    } catch (error) {
      console.error(error)
    }
  }

  function update(changes: Partial<WindowState>): void {
    Object.assign(state, changes)
    clearTimeout(saving)
    saving = setTimeout(save, SAVE_DELAY_MS)
  }

  function notePlace(): void {
    if (isPlain(window)) update({ bounds: window.getNormalBounds(), maximised: window.isMaximized() })
  }

  const applyZoom = (): void => window.webContents.setZoomFactor(state.zoom)

  if (state.maximised) window.maximize()
  window.on('resize', notePlace).on('move', notePlace).on('maximize', notePlace).on('unmaximize', notePlace)
  // Chromium keeps a zoom for each file address.
  window.webContents.on('did-navigate', applyZoom).on('did-navigate-in-page', applyZoom)
  onQuit(save)

  handle('layout.get', () => state.layout)
  handle('layout.set', (layout) => update({ layout }))
  handle('layout.zoom', ({ step }) => {
    update({ zoom: step === 0 ? 1 : (ZOOM_FACTORS[ZOOM_FACTORS.indexOf(state.zoom) + step] ?? state.zoom) })
    applyZoom()
  })
}
