import { readFileSync, writeFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { Searcher } from '../../src/main/search/searcher.ts'
import { wordOfKind } from '../../src/main/search/words.ts'
import { appendEvents } from '../../src/main/store/append.ts'
import { sessionKey } from '../../src/main/store/keys.ts'
import { forgetInSearchIndex } from '../../src/main/search/forget.ts'
import { indexFile, SESSIONS_PER_SHARD } from '../../src/main/search/index-file.ts'
import { ensureSession } from '../../src/main/store/sessions.ts'
import { type DocketEvent, newEvent } from '../../src/shared/events/index.ts'
import { SEARCH_KINDS, type SearchKind, type SearchQuery, splitAtMarks } from '../../src/shared/search.ts'
import { CLAUDE_FILES } from '../support/agent-logs.ts'
import { at, copilotLog, importStore, ran, said } from '../support/logs.ts'
import { scratch } from '../support/scratch.ts'

async function searchable(files: Record<string, string>) {
  const { db, run } = importStore()
  await run(scratch(files))
  const searcher = new Searcher(db)
  onTestFinished(() => searcher.close())
  const page = (text: string, more: Partial<SearchQuery> = {}) => searcher.searchAll({ text, limit: 50, ...more })
  const marked = (text: string, more?: Partial<SearchQuery>) =>
    page(text, more).hits.map((hit) =>
      splitAtMarks(hit)
        .map((part, index) => (index % 2 ? `[${part}]` : part))
        .join(''),
    )
  return { db, searcher, page, marked }
}

const saying = (...texts: string[]) => searchable({ 'a.jsonl': copilotLog(texts.map(said)) })

describe('what is found', () => {
  test.each([
    ['死锁', '数据库出现死锁了', '数据库出现[死锁]了'],
    ['死锁', 'fix死锁bug', 'fix[死锁]bug'],
    ['redis缓存', '清理Redis缓存', '清理[Redis缓存]'],
    ['ロック', 'デッドロックです', 'デッド[ロック]です'],
    ['getusername', 'call getUserName()', 'call [getUserName]()'],
    ['UserName', 'call getUserName()', 'call get[UserName]()'],
    ['server', 'new HTTPServer', 'new HTTP[Server]'],
    ['max_retry', 'MAX_RETRY_COUNT = 3', '[MAX_RETRY]_COUNT = 3'],
    ['store/open.ts', 'see src/store/open.ts:12', 'see src/[store/open.ts]:12'],
    ['--force', 'git push --force', 'git push [--force]'],
    ['18.2.0', 'upgraded to v18.2.0', 'upgraded to v[18.2.0]'],
    ['3.11', 'run python3.11 now', 'run python[3.11] now'],
    ['v18.2.0', 'react@18.2.0', 'react@[18.2.0]'],
    ['2345', 'error TS2345 at', 'error TS[2345] at'],
    ['react18', '升级到React18并且', '升级到[React18]并且'],
    ['C++', '用C++和C#重写了, c', '用[C++]和C#重写了, c'],
    ['c#', '用C++和C#重写了', '用C++和[C#]重写了'],
    ['9f3c2ab', 'commit 9f3c2ab71de04455aa', 'commit [9f3c2ab]71de04455aa'],
    ['9f3c2ab71de04455aa', '[main 9f3c2ab] Fix', '[main [9f3c2ab]] Fix'],
    ['ＡＰＩ', 'the api', 'the [api]'],
    ['api2', '调用ＡＰＩ２', '调用[ＡＰＩ２]'],
    ['支付死锁', '修复支付服务的死锁问题', '修复[支付]服务的[死锁]问题'],
    ['数据库死锁', '死锁出在数据库里', '[死锁]出在[数据库]里'],
    ['redis缓存', 'Redis 的缓存', '[Redis] 的[缓存]'],
    ['max_retry_count', 'const maxRetryCount', 'const [maxRetryCount]'],
    ['retry_count', 'const maxRetryCount', 'const max[RetryCount]'],
    ['retryLimit', 'RETRY_LIMIT = 3', '[RETRY_LIMIT] = 3'],
    ['deadl', 'a Deadlock', 'a [Deadl]ock'],
    ['cafe', 'the café', 'the [café]'],
    ['ПРИВЕТ', 'привет мир', '[привет] мир'],
    ['🌱', 'sown🌱today', 'sown[🌱]today'],
    ['error', '\u001b[31merror\u001b[0m', '[error]'],
    ['NOT AND', 'this and not that', 'this [and] [not] that'],
    ['"red fox"', 'a red\nfox', 'a [red fox]'],
  ])('%s in %j', async (query, text, snippet) => {
    expect((await saying(text, 'Something else.')).marked(query)).toEqual([snippet])
  })

  test.each([
    ['死锁', '已死。锁门'],
    ['死锁', '锁死'],
    ['"red fox"', 'a fox, red'],
    ['red wolf', 'a red fox'],
    ['C++', 'plain c note, C#'],
    ['支付死锁', '支出，付款，死。锁'],
    ['"支付死锁"', '支付服务的死锁'],
    ['345', 'error TS2345'],
  ])('not %s in %j', async (query, text) => {
    expect((await saying(text)).marked(query)).toEqual([])
  })

  test.each([
    ['--force', 'push --force', 'use force'],
    ['-f', 'rm -f a', 'option f'],
    ['.env', 'cat ./.env', 'process.env.PORT'],
    ['#482', 'PR #482', '482 tests'],
    ['maxRetry', 'maxRetry', 'max_retry'],
    ['max_retry', 'max_retry', 'maxRetry'],
    ['支付死锁', '有支付死锁', '支付时死锁'],
  ])('%s finds an old %j before many a later %j, on pages of any size', async (query, literal, other) => {
    const { page } = await saying(literal, other, other, other)
    for (const limit of [1, 2, 50]) {
      const seen: string[] = []
      for (let more = page(query, { limit }); ; more = page(query, { limit, after: more.next })) {
        seen.push(...more.hits.map(({ eventId }) => eventId))
        if (!more.next) break
      }
      expect(seen).toEqual(['e1', 'e4', 'e3', 'e2'])
    }
  })

  test('the same punctuation comes first', async () => {
    const { page } = await saying('left-pad@1.3.0', 'note 1 3 0')
    expect(page('1.3.0').hits).toMatchObject([{ eventId: 'e1', literal: true }, { literal: false }])
  })

  test('a session by its present title', async () => {
    const { db, marked } = await saying('Hello.')
    for (const title of ['Billing draft', 'Billing audit'])
      appendEvents(db, 'garden', [newEvent('session.renamed', { title })])
    expect([marked('billing'), marked('draft')]).toEqual([['[Billing] audit'], []])
  })

  test('a word deep in a long text, with the text around it', async () => {
    const [snippet] = (await saying(`${'hay '.repeat(100_000)}needle${' hay'.repeat(100)}`)).marked('needle')
    expect(snippet).toMatch(/^….{40,60}\[needle\].{100,160}…$/)
  })

  test('any text is a query, and finds a prompt that is that text', async () => {
    const unit = fc.oneof(
      fc.constantFrom(...'"*^-:(){}\'\\ \0'.split(''), 'NEAR', 'OR', '死', 'é'),
      fc.string({ unit: 'grapheme', maxLength: 2 }),
    )
    const texts = fc.sample(fc.string({ unit }), 300)
    const { page } = await saying(...texts.map((text, index) => `${text} row${index}x`))
    for (const [index, text] of texts.entries())
      expect(
        page(`${text} row${index}x`).hits.map(({ eventId }) => eventId),
        JSON.stringify(text),
      ).toEqual([`e${index + 1}`])
  })
})

test('filters narrow the hits, and a result leads to the row of its call', async () => {
  const { page } = await searchable({
    ...CLAUDE_FILES,
    'b.jsonl': copilotLog(ran('c', 'make', 'prune failed'), 'garden', 1000),
  })
  const found = (more: Partial<SearchQuery>) =>
    page('prune', more).hits.map(({ sessionId, kind }) => `${sessionId} ${kind}`)
  expect(found({ kinds: ['prompt', 'command'] })).toEqual(['orchard command', 'orchard command', 'orchard prompt'])
  for (const filter of [
    { sessionId: 'garden' },
    { sources: ['copilot' as const] },
    { agent: 'copilot' },
    { folder: '/garden' },
    { since: Date.parse(at(500)) },
  ])
    expect(found(filter)).toEqual(['garden output'])
  expect(found({ folder: '/gard' })).toEqual([])
  expect(page('failed').hits).toMatchObject([{ seq: 4, rowSeq: 3, toolName: 'bash', agent: 'copilot', agentId: '' }])
  expect(page('"prune north"', { kinds: ['command'] }).hits).toMatchObject([{ agentId: 'agent:north' }])
})

test('any choice of kinds finds the texts of just those kinds', async () => {
  const { db, page } = await saying('hello')
  const call = (toolName: string, input: object) =>
    newEvent('tool.called', { callId: crypto.randomUUID(), toolName, arguments: input })
  // Each text also has every kind's own word of the index.
  const words = `plum ${SEARCH_KINDS.map(wordOfKind).join(' ')}`
  const events: Record<SearchKind, DocketEvent> = {
    prompt: newEvent('user.message_submitted', { content: words }),
    reply: newEvent('assistant.message_completed', { messageId: 'm', content: words }),
    command: call('bash', { command: words }),
    path: call('view', { path: words }),
    input: call('other', { text: words }),
    output: newEvent('tool.result', { callId: 'c', outcome: 'succeeded', result: words }),
    title: newEvent('session.renamed', { title: words }),
  }
  appendEvents(db, db.column<string>('SELECT id FROM sessions')[0], Object.values(events))
  for (const kinds of fc.sample(fc.subarray([...SEARCH_KINDS], { minLength: 1 }), 40))
    expect(page('plum', { kinds }).hits.map(({ eventId }) => eventId)).toEqual(
      kinds.map((kind) => events[kind].id).reverse(),
    )
})

/** Enough to fill a shard, which is then merged. */
const SESSIONS = 2 * SESSIONS_PER_SHARD + 10

test('pages run from the latest session back, whatever the order of import', async () => {
  const starts = Array.from({ length: SESSIONS }, (_, index) => ((index * 37) % SESSIONS) * 100)
  const { page } = await searchable(
    Object.fromEntries(
      starts.map((start, index) => [`${index}.jsonl`, copilotLog([said('seed'), said('seed')], `s${start}`, start)]),
    ),
  )
  const seen: string[] = []
  for (let more = page('seed', { limit: 33 }); ; more = page('seed', { limit: 33, after: more.next })) {
    seen.push(...more.hits.map(({ sessionId, eventId }) => `${sessionId} ${eventId}`))
    if (!more.next) break
  }
  expect(seen).toEqual(
    starts.toSorted((one, other) => other - one).flatMap((start) => [`s${start} e2`, `s${start} e1`]),
  )
})

test('short, long and growing sessions keep their order across pages, and are forgotten whole', async () => {
  const { db, page } = await saying('Old.')
  const counts = new Map<string, number>()
  function add(id: string, hour: number, count: number) {
    ensureSession(db, id)
    const timestamp = new Date(Date.UTC(2026, 0, 1, hour)).toISOString()
    const prompt = (index: number) => newEvent('user.message_submitted', { content: index % 100 ? '' : `seed ${id}` })
    appendEvents(
      db,
      id,
      Array.from({ length: count }, (_, index) => ({ ...prompt(index), timestamp })),
    )
    counts.set(id, (counts.get(id) ?? 0) + count)
  }
  const hours = { aardvark: 3, long: 2, wombat: 4, zebra: 1 }
  for (const [id, hour] of Object.entries(hours)) add(id, hour, id === 'long' ? 2500 : 300)
  page('seed')
  add('aardvark', 9, 200)
  function pages(more = {}) {
    const seen: string[] = []
    for (
      let next = page('seed', { ...more, limit: 2 });
      ;
      next = page('seed', { ...more, limit: 2, after: next.next })
    ) {
      seen.push(...next.hits.map(({ sessionId, seq }) => `${sessionId} ${seq}`))
      if (!next.next) return seen
    }
  }
  const hitsOf = (id: string) =>
    Array.from({ length: counts.get(id) / 100 }, (_, index) => `${id} ${index * 100 + 1}`).toReversed()
  expect(pages()).toEqual(['wombat', 'aardvark', 'long', 'zebra'].flatMap(hitsOf))
  expect(pages({ sessionId: 'aardvark' })).toEqual(hitsOf('aardvark'))

  forgetInSearchIndex(db.home, sessionKey(db, 'aardvark'))
  expect(readFileSync(indexFile(db.home)).includes('ardvark')).toBe(false)
  expect(pages()).toEqual(['wombat', 'long', 'zebra'].flatMap(hitsOf))
})

test("a live session's events are found as soon as they are stored", async () => {
  const { db, searcher, marked } = await saying('Old.')
  ensureSession(db, 'live')
  for (const content of ['first', 'second']) {
    appendEvents(db, 'live', [newEvent('user.message_submitted', { content })])
    expect(searcher.search({ text: content, limit: 1 }).complete).toBe(false)
    expect(marked(content)).toEqual([`[${content}]`])
  }
})

test('forgotten words leave the index file', async () => {
  const { db, marked } = await saying('aardvark', 'wombat')
  const onDisk = () =>
    ['aardvark', 'wombat'].filter((word) =>
      ['', '-wal'].some((suffix) => readFileSync(indexFile(db.home) + suffix).includes(word)),
    )
  expect([marked('aardvark'), onDisk()]).toEqual([['[aardvark]'], ['aardvark', 'wombat']])
  forgetInSearchIndex(db.home, sessionKey(db, 'garden'), [3])
  expect([marked('aardvark'), marked('wombat'), onDisk()]).toEqual([[], ['[wombat]'], ['wombat']])
  forgetInSearchIndex(db.home, sessionKey(db, 'garden'))
  expect(onDisk()).toEqual([])
})

test('an index that is damaged or reset is made again', async () => {
  const { db, searcher, marked } = await saying('aardvark')
  writeFileSync(indexFile(db.home), 'not a database, but long enough to have a header'.repeat(10))
  expect(marked('aardvark')).toHaveLength(1)
  searcher.reset()
  expect(searcher.search({ text: 'aardvark', limit: 1 })).toEqual({ hits: [], complete: false })
  expect(marked('aardvark')).toHaveLength(1)
})
