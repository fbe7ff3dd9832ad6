// What every adapter in the registry must hold to. Its logs are in test/fixtures/adapters/<id>.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { ADAPTERS } from '../../../src/main/agents/registry.ts'
import { decide } from '../../../src/main/policy/calls/decide.ts'
import { fixture, importStore } from '../../support/logs.ts'
import { scratch } from '../../support/scratch.ts'
import { brief, project } from '../policy/project.ts'

const FIELDS = 'command cmd path paths file_path pattern glob url input content edits old_str old_string workdir'
const anyArguments = fc.oneof(
  fc.jsonValue(),
  fc.dictionary(fc.constantFrom(...FIELDS.split(' ')), fc.oneof(fc.string(), fc.jsonValue())),
)

test('no two adapters share an id', () => {
  expect(new Set(ADAPTERS.map(({ id }) => id)).size).toBe(ADAPTERS.length)
})

describe.each(ADAPTERS)('$name', (adapter) => {
  const describeTool = (toolName, args = {}, mcp?) => adapter.describe({ toolName, arguments: args, mcp })

  test('its id is a plain word, and no source of Docket has it', () => {
    expect(adapter.id).toMatch(/^(?!live$|demo$)[a-z][\w-]{0,39}$/)
  })

  test('its usual tools are of their kinds', () => {
    for (const [kind, tool] of Object.entries(adapter.usualTools)) expect(describeTool(tool).kind).toBe(kind)
    expect(adapter.usualTools.shell).toBeDefined()
  })

  test('any arguments give a well-formed action, and are left unchanged', () => {
    const names = fc.oneof(fc.constantFrom(...Object.values(adapter.usualTools)), fc.string())
    fc.assert(
      fc.property(names, anyArguments, (tool, args) => {
        const before = JSON.stringify(args)
        const action = describeTool(tool, args)
        expect(action).toMatchObject({ tool, target: expect.any(String) })
        expect(action.paths.filter((path) => typeof path !== 'string')).toEqual([])
        expect(JSON.stringify(args)).toBe(before)
      }),
      { numRuns: 300 },
    )
  })

  test('an unknown tool asks, and an MCP tool never passes for one of its own', async () => {
    const { policy } = project()
    for (const name of ['never_heard_of', 'constructor', '__proto__'])
      expect(brief(await decide(describeTool(name), policy()))).toBe('ask tool')
    const mcp = describeTool(adapter.usualTools.shell, {}, { server: 'files', tool: 'run' })
    expect(mcp).toMatchObject({ kind: 'mcp', target: 'files/run' })
  })

  test('a write to its settings or instructions asks, even where edits are allowed', async () => {
    const { policy } = project()
    for (const path of [...adapter.settingsFiles, ...adapter.instructionFiles]) {
      const action = { kind: 'write', tool: 'any', target: path, paths: [path] }
      expect(brief(await decide(action, policy([], { mode: 'allow-edits' }))), path).toBe('ask protected-file')
    }
  })

  if (!adapter.logs) return
  describe('logs', () => {
    const folder = fixture(`adapters/${adapter.id}`)
    const expected = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'))

    async function imported(path: string, store = importStore()) {
      const { sessions, problems } = await store.run(path)
      expect(problems).toEqual([])
      return store.read(sessions[0].id)
    }

    test('each fixture has its expected calls', () => {
      const logs = readdirSync(folder).filter((name) => name !== 'expected.json')
      expect(logs.length).toBeGreaterThan(0)
      expect(Object.keys(expected).sort()).toEqual(logs.sort())
    })

    test.for(Object.keys(expected))("%s reads as this agent's, with its calls as actions", async (name) => {
      const { summary, calls } = await imported(join(folder, name))
      expect(summary).toMatchObject({ agent: adapter.id, origin: 'imported', source: adapter.id })
      expect(summary.userPrompts).toBeGreaterThan(0)
      expect(calls.map(({ kind, target }) => `${kind} ${target}`.trim())).toEqual(expected[name])
    })

    test.for(Object.keys(expected))('a copy of %s saved on Windows adds nothing to its session', async (name) => {
      const store = importStore()
      const first = await imported(join(folder, name), store)
      const copy = `\uFEFF${readFileSync(join(folder, name), 'utf8').replaceAll('\n', '\r\n')}`
      const again = await imported(join(scratch({ [name]: copy }), name), store)
      expect([again.summary.id, again.calls]).toEqual([first.summary.id, first.calls])
    })
  })
})
