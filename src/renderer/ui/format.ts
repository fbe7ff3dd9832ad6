import { locale } from '../../shared/i18n.ts'
import { common } from './messages.ts'

/** `Intl` formatters are slow to make, so each is made once per language. */
function perLocale<Format>(make: (locale: string) => Format): () => Format {
  const made: Record<string, Format> = {}
  return () => (made[locale()] ??= make(locale()))
}

const compact = perLocale((tag) => new Intl.NumberFormat(tag, { notation: 'compact' }))
const time = perLocale((tag) => new Intl.DateTimeFormat(tag, { timeStyle: 'medium', hourCycle: 'h23' }))
const date = perLocale((tag) => new Intl.DateTimeFormat(tag, { dateStyle: 'medium' }))
const clock = perLocale((tag) => new Intl.DateTimeFormat(tag, { timeStyle: 'short', hourCycle: 'h23' }))
const dayOfYear = perLocale((tag) => new Intl.DateTimeFormat(tag, { month: 'short', day: 'numeric' }))
const weekday = perLocale((tag) => new Intl.DateTimeFormat(tag, { weekday: 'short' }))
const longDay = perLocale((tag) => new Intl.DateTimeFormat(tag, { weekday: 'long', month: 'long', day: 'numeric' }))

const HALF_YEAR_MS = 182 * 86_400_000

export { count as formatCount } from '../../shared/i18n.ts'
export const formatCompact = (count: number): string => compact().format(count)
export const formatTime = (at: number): string => (Number.isFinite(at) ? time().format(at) : '–')
export const formatDate = (at: number): string => (Number.isFinite(at) ? date().format(at) : '–')
export const formatDateTime = (at: number): string => `${formatDate(at)} ${formatTime(at)}`
export const formatWeekday = (at: number): string => weekday().format(at)
export const formatLongDay = (at: number): string => longDay().format(at)

/** As short as stays clear: the time for today, and no year for the last six months. */
export function formatWhen(at: number): string {
  if (new Date(at).toDateString() === new Date().toDateString()) return clock().format(at)
  return at < Date.now() && Date.now() - at < HALF_YEAR_MS ? dayOfYear().format(at) : formatDate(at)
}

/** Whole seconds and up, for a clock that ticks. */
export function formatElapsed(ms: number): string {
  const { s, min, h } = common.units
  const seconds = Math.max(0, Math.round(ms / 1000))
  const minutes = Math.floor(seconds / 60)
  if (minutes === 0) return `${seconds} ${s}`
  if (minutes < 60) return `${minutes} ${min} ${seconds % 60} ${s}`
  return `${Math.floor(minutes / 60)} ${h} ${minutes % 60} ${min}`
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return '–'
  if (Math.round(ms) < 1000) return `${Math.round(ms)} ${common.units.ms}`
  return ms < 10_000 ? `${Math.round(ms / 100) / 10} ${common.units.s}` : formatElapsed(ms)
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`
  // The unit is chosen after rounding, so that nothing reads as 1000.0 kB.
  const [size, unit] = bytes < 999_950 ? [1e3, 'kB'] : bytes < 999_950_000 ? [1e6, 'MB'] : [1e9, 'GB']
  return `${(bytes / size).toFixed(1)} ${unit}`
}

export const baseName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path

/** Joins the parts that are there with a middle dot. */
export const dotted = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' · ')
