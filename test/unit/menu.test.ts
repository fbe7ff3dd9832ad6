import { afterEach, expect, test } from 'vitest'
import { menuTemplate } from '../../src/main/app/menu-template.ts'
import { COMMAND_IDS, COMMANDS } from '../../src/shared/commands.ts'
import { setLanguage } from '../../src/shared/i18n.ts'

afterEach(() => setLanguage('en'))

const flatten = (items) => items.flatMap((item) => [item, ...flatten(item.submenu ?? [])])

test.each(['darwin', 'win32', 'linux'] as const)('on %s the menus hold each command once, in Chinese too', (system) => {
  setLanguage('zh')
  const chosen: string[] = []
  const menus = menuTemplate(system, (id) => chosen.push(id))
  const items = flatten(menus).filter(({ type }) => type !== 'separator')
  for (const { click } of items) click?.()
  expect(chosen.toSorted()).toEqual(COMMAND_IDS.toSorted())
  expect(items.filter(({ label }) => label !== 'Docket' && !/\p{Script=Han}/u.test(label))).toEqual([])
  expect(menus.slice(0, 2).map(({ label }) => label)).toEqual(
    system === 'darwin' ? ['Docket', '文件'] : ['文件(&F)', '编辑(&E)'],
  )
  expect(flatten(menus.slice(0, 1)).filter(({ id, role }) => id === 'settings' || role === 'quit')).toHaveLength(2)
})

test('no two commands share their keys', () => {
  const keys = COMMAND_IDS.flatMap((id) => COMMANDS[id].keys?.replace('CmdOr', '') ?? [])
  expect(new Set(keys).size).toBe(keys.length)
})
