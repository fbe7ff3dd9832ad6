import { setTimeout as pause } from 'node:timers/promises'
import { shows, Window } from './window.ts'

/** Several words of each kind, so that each round can take another and no answer is remembered. */
export const wordsByKind = (sessions: { rareWord: string }[]) =>
  Object.entries({
    rare: sessions.map(({ rareWord }) => rareWord),
    common: ['error', 'test', 'file', 'value', 'function'],
    Chinese: ['测试', '数据库', '错误', '文件', '函数'],
  })

/** A window that has come to rest on the search page. */
export async function openSearch(home: string) {
  const window = await Window.open(home)
  await window.timed(() => window.press('F', { code: 'KeyF', modifiers: 10 }), shows('search input'))
  await pause(2000)
  return window
}

/** From typing the text over the last query to painted hits. */
export async function timeSearch(window: Window, text: string) {
  await window.evaluate(`document.querySelector('search input').select()`)
  return window.timed(() => window.devTools.send('Input.insertText', { text }), shows('[data-hit] mark', text))
}
