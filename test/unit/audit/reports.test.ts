import MarkdownIt from 'markdown-it'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { formatSeqs, midnight, parseSeqs } from '../../../src/shared/audit/input.ts'
import { setLanguage } from '../../../src/shared/i18n.ts'
import { called, ended, installation, prompt, reply, started } from '../../support/record.ts'

const HOSTILE = [
  '<script>alert(1)</script><img src=x onerror=alert(1)>',
  '![pixel](https://example.com/p.png) [run](javascript:alert(1))',
  '<!-- hides the rest',
  '```\n# Forged heading\n````',
  'a | b \\| c ` d',
  '[ref]: https://example.com\n\n![ref]',
  'one\r# Forged heading',
]

const sessionOf = (text: string) => [
  started({ title: text, model: text }),
  prompt(text),
  ...called('bash', { command: text }, { result: text, rule: text }),
  reply(text),
  ended(),
]

test.each(HOSTILE)('text stays text in HTML and Markdown: %j', async (text) => {
  const { record, exportText } = installation()
  const id = record(sessionOf(text))
  expect(await exportText(id, { format: 'html' })).not.toMatch(/<script|<img|<!--|href="javascript/)
  const rendered = new MarkdownIt({ html: true }).render(await exportText(id, { format: 'md' }))
  expect(rendered).not.toMatch(/<script|<img|<!--|<a /)
  const own = rendered.replace(/<blockquote>.*?<\/blockquote>/gs, '')
  expect(own.match(/<h\d>/g)).toEqual(['<h1>', '<h2>', '<h2>', '<h2>'])
  expect(own).toMatch(/<td>Succeeded<\/td>\n<td>[^<]*<\/td>\n<\/tr>/)
})

test('Markdown gives prompts, only the final replies, and decisions', async () => {
  const { record, exportText } = installation()
  const calls = [
    ...called('view', { path: '.env' }, { denied: true }),
    ...called('view', { path: 'a.ts' }, { by: 'rule', rule: 'read(**)' }),
  ]
  const markdown = await exportText(
    record([started(), prompt('Fix it'), reply('Looking.'), ...calls, reply('It is **fixed**.'), ended()]),
    { format: 'md' },
  )
  expect(markdown).toMatch(/> Fix it\n.*> It is \*\*fixed\*\*\./s)
  expect(markdown).not.toContain('Looking.')
  expect(markdown).toContain('| 4 | `view` `.env` | `main` | Denied by a person | Did not run | Secret file, Denied |')
  expect(markdown).toContain('| `read(**)` | 1 |')
})

test('CSV has a byte order mark, whole commands, intact Chinese and inert formulas', async () => {
  const { record, exportText } = installation()
  const commands = [
    '=cmd|calc',
    '+1',
    '-1',
    '@SUM(A1)',
    'a;=1',
    'echo "你好，世界"\nls',
    `echo ${'x'.repeat(3000)} end`,
  ]
  const csv = await exportText(
    record([started({ source: 'claude' }), ...commands.flatMap((command) => called('Bash', { command }))]),
    { format: 'csv' },
  )
  const rows = csv.trimEnd().split('\r\n')
  expect(rows[0]).toMatch(/^\ufeffTime/)
  expect(rows.slice(1).map((row) => /,Bash,(.*),allowed,user,/s.exec(row)?.[1])).toEqual([
    "'=cmd|calc",
    "'+1",
    "'-1",
    "'@SUM(A1)",
    '"a;=1"',
    '"echo ""你好，世界""\nls"',
    commands[6],
  ])
  expect(rows[1]).toContain('Imported from Claude Code')
})

test('every link of the HTML report leads to its call, and it comes in Chinese', async () => {
  const { record, exportText } = installation()
  const [first, second] = [
    called('bash', { command: 'git push' }, { result: 'pushed' }),
    called('bash', { command: 'ls' }, { result: 'listed' }),
  ]
  setLanguage('zh')
  onTestFinished(() => setLanguage('en'))
  const html = await exportText(record([started(), ...first.slice(0, 2), ...second, first[2], ended()]), {
    format: 'html',
  })
  expect(html).toMatch(/lang="zh-CN".*记录完好.*推送.*id="e2".*pushed.*id="e4".*listed/s)
  expect(new Set(html.match(/href="[^"]*"/g))).toEqual(new Set(['href="#e2"', 'href="#e4"']))
})

test('event numbers and dates are read as typed', () => {
  expect(parseSeqs('４，7 - 9、#12')).toEqual([4, 7, 8, 9, 12])
  for (const typed of ['', '0', '9-7', 'x', '1-999999999']) expect(parseSeqs(typed)).toBeUndefined()
  fc.assert(
    fc.property(fc.uniqueArray(fc.integer({ min: 1, max: 30 }), { minLength: 1 }), (seqs) => {
      expect(parseSeqs(formatSeqs(seqs.sort((a, b) => a - b)))).toEqual(seqs)
    }),
  )
  expect(midnight('2026-12-31', 1)).toBe(new Date(2027, 0, 1).getTime())
  expect(midnight('2026-02-30')).toBeUndefined()
})

test('HTML shows why a patch was refused beside the patch', async () => {
  const { record, exportText } = installation()
  const patch = called('edit', { path: 'a' }, { denied: true, result: 'not that file', diff: '@@ -1 +1 @@\n-a\n+b' })
  expect(await exportText(record([started(), ...patch]), { format: 'html' })).toMatch(/<ins>\+b.*not that file/s)
})
