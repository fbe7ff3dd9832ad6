import type { SettingsSection } from '../settings/section.ts'

export const AUDIT_SECTIONS: SettingsSection[] = []
