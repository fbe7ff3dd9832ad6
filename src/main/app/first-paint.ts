// What the page asks for before it draws the list of sessions. All that this file imports delays the launch.
import { app, nativeTheme } from 'electron'
import { language, languageOf, setLanguage } from '../../shared/i18n.ts'
import type { Settings } from '../../shared/settings.ts'
import { AGENT_NAMES } from '../agents/registry.ts'
import { readSettings } from '../config/settings.ts'
import { VERSION } from '../platform/version.ts'
import type { Core } from '../recorder/core.ts'
import type * as queries from '../views/queries.ts'
import { handle } from './ipc.ts'

export function applyPreferences(settings: Settings): void {
  setLanguage(
    settings.language === 'system'
      ? languageOf(app.getPreferredSystemLanguages()[0] ?? app.getLocale())
      : settings.language,
  )
  nativeTheme.themeSource = settings.theme
}

/** Resolves when the page is ready for the features. */
export function registerFirstPaint({ store }: Core): Promise<void> {
  const { read } = store.with<typeof queries>()
  const ready = Promise.withResolvers<void>()
  handle('settings.get', () => ({
    settings: readSettings(),
    language: language(),
    dataFolder: store.home,
    version: VERSION,
  }))
  handle('adapters.names', () => AGENT_NAMES)
  handle('sessions.busy', () => read.listBusySessions())
  handle('sessions.shelf', (shelf) => read.listShelf(shelf))
  handle('page.ready', () => ready.resolve())
  return ready.promise
}
