import type { CallSpan, Columns, Stretch } from '../../../shared/api/timeline.ts'
import { type Phase, PHASES } from '../../../shared/projection/activity.ts'
import { PADDING_PX, type PlacedLane, ROW_PX } from './layout.ts'
import { overlaps, scaleOf, type Shown } from './viewport.ts'

export const PHASE_COLOURS: Record<Phase, string> = {
  model: 'var(--color-accent)',
  tool: 'var(--color-good)',
  waiting: 'var(--color-warn-fill)',
  delegated: '#88888860',
}

export type Palette = Record<Phase | 'bad' | 'ink' | 'page' | 'font', string>

export function readPalette(): Palette {
  const style = getComputedStyle(document.body)
  const resolve = (colour: string): string =>
    colour.replace(/var\((.*)\)/, (_, name: string) => style.getPropertyValue(name))
  const colours = { ...PHASE_COLOURS, bad: 'var(--color-bad)', ink: 'var(--color-ink)', page: 'var(--color-page)' }
  const resolved = Object.fromEntries(Object.entries(colours).map(([name, colour]) => [name, resolve(colour)]))
  return { ...(resolved as typeof colours), font: `11px ${style.fontFamily}` }
}

export interface Surface {
  context: CanvasRenderingContext2D
  width: number
  height: number
  palette: Palette
}

const BAR_PX = 16
const MODEL_PX = 6
const LABELLED_FROM_PX = 36
const NARROWEST_LETTER_PX = 4

/** Whole pixels, and no further out than the surface: a long bar at a deep zoom is millions of pixels wide. */
function extentOf({ width }: Surface, shown: Shown, { from, to }: Stretch): [left: number, width: number] {
  const x = scaleOf(shown, width)
  const left = Math.round(Math.max(-2, x(from)))
  return [Math.min(left, width - 1), Math.max(1, Math.round(Math.min(width + 2, x(to))) - left)]
}

export function paintColumns(surface: Surface, shown: Shown, { from, step, spent }: Columns, padding: number): void {
  const { context, height, palette } = surface
  for (const [index, times] of spent.entries()) {
    const column = { from: from + index * step, to: from + (index + 1) * step }
    if (!overlaps(column, shown)) continue
    const [left, width] = extentOf(surface, shown, column)
    const total = times.reduce((sum, ms) => sum + ms, 0)
    let bottom = height - padding
    for (const [each, phase] of PHASES.entries()) {
      if (!times[each]) continue
      const tall = (times[each] / total) * (height - 2 * padding)
      context.fillStyle = palette[phase]
      context.fillRect(left, (bottom -= tall), width, tall)
    }
  }
}

function paintLabel({ context }: Surface, text: string, left: number, top: number, width: number): void {
  context.save()
  context.beginPath()
  context.rect(left, top, width - 3, BAR_PX)
  context.clip()
  context.fillText(text.slice(0, width / NARROWEST_LETTER_PX), Math.max(0, left) + 4, top + 12)
  context.restore()
}

function paintCall(
  surface: Surface,
  shown: Shown,
  call: CallSpan,
  top: number,
  label: (call: CallSpan) => string,
): void {
  const { context, palette } = surface
  const [left, whole] = extentOf(surface, shown, call)
  const width = whole > 3 ? whole - 1 : 2
  const troubled = call.outcome === 'failed' || call.outcome === 'denied'
  context.fillStyle = troubled ? palette.bad : palette[call.phase]
  context.fillRect(left, top, width, BAR_PX)

  let room = { left, width, colour: call.phase === 'delegated' && !troubled ? palette.ink : palette.page }
  if (call.wait && call.wait.to > call.wait.from && overlaps(call.wait, shown)) {
    const [waitLeft, waited] = extentOf(surface, shown, call.wait)
    const waitWidth = Math.min(waited, left + width - waitLeft - (troubled ? 2 : 0))
    context.fillStyle = palette.waiting
    context.fillRect(waitLeft, top, waitWidth, BAR_PX)
    const rest = left + width - waitLeft - waitWidth
    room =
      rest > waitWidth
        ? { ...room, left: waitLeft + waitWidth, width: rest }
        : { left: waitLeft, width: waitWidth, colour: 'black' }
  }
  context.fillStyle = call.phase === 'waiting' && !troubled ? 'black' : room.colour
  if (room.width >= LABELLED_FROM_PX) paintLabel(surface, label(call), room.left, top, room.width)
}

export function paintLane(
  surface: Surface,
  shown: Shown,
  lane: PlacedLane,
  selectedId: string | null,
  label: (call: CallSpan) => string,
): void {
  const { context, palette } = surface
  if (!('calls' in lane.content)) return paintColumns(surface, shown, lane.content, PADDING_PX)
  context.font = palette.font
  context.fillStyle = palette.model
  for (const turn of lane.content.model) {
    if (!overlaps(turn, shown)) continue
    const [left, width] = extentOf(surface, shown, turn)
    context.fillRect(left, PADDING_PX + (ROW_PX - MODEL_PX) / 2, width, MODEL_PX)
  }
  let outline: [number, number, number, number] | undefined
  for (const [index, row] of lane.rows.entries()) {
    const top = PADDING_PX + index * ROW_PX + (ROW_PX - BAR_PX) / 2
    for (const call of row.filter((each) => overlaps(each, shown))) {
      paintCall(surface, shown, call, top, label)
      if (call.callId !== selectedId) continue
      const [left, width] = extentOf(surface, shown, call)
      outline = [left - 2, top - 2, width + 3, BAR_PX + 4]
    }
  }
  context.strokeStyle = palette.ink
  context.lineWidth = 2
  if (outline) context.strokeRect(...outline)
}
