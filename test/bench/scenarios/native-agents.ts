import assert from 'node:assert'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import type { Bench } from '../harness/bench.ts'
import { docket, root, runScript } from '../harness/processes.ts'
import { median } from '../harness/report.ts'
import { now, SESSION, shows, Window } from '../harness/window.ts'

export const about = 'Installed agents through Docket, against their bare routes with a gate that allows all'

const TAGS = 20
const SETTLE_MS = 20
const BASELINES = { claude: 'native', codex: 'native', gemini: 'acp', opencode: 'acp' }

/** After 30 turns, Gemini CLI asks the model whether it is looping, and retries the scripted reply for minutes. */
function switchOffLoopCheck({ home }) {
  const file = join(home, '.gemini/settings.json')
  const settings = JSON.parse(readFileSync(file, 'utf8'))
  writeFileSync(file, JSON.stringify({ ...settings, model: { ...settings.model, disableLoopDetection: true } }))
}

/** Starts a run whose model holds each reply. `call()` sends one, and times the agent until it asks for the next. */
async function heldRun(bench: Bench, agent, count: number, play: () => Promise<unknown>) {
  let asked = Promise.withResolvers<() => void>()
  const before = () => new Promise<void>((reply) => asked.resolve(reply))
  const steps = Array.from({ length: count }, (_, index) => {
    writeFileSync(join(agent.project, `${index}.txt`), `${bench.seed} ${index}\n`)
    return { before, tools: [agent.tools.shell(`cat ${index}.txt`)] }
  })
  agent.scripts.calls = [...steps, { before, text: 'Done.' }]
  Object.assign(process.env, agent.env)
  const ended = play()
  const nextRequest = () => Promise.race([asked.promise, ended.then(() => assert.fail('The run ended early.'))])
  let reply = await nextRequest()
  return {
    async call() {
      // What the other side still does after its request must not count against this one.
      await pause(SETTLE_MS)
      asked = Promise.withResolvers()
      const startedAt = performance.now()
      reply()
      reply = await nextRequest()
      return performance.now() - startedAt
    },
    async finish() {
      reply()
      await ended
      assert(JSON.stringify(agent.requests.at(-1)).includes(`${bench.seed} ${count - 1}`))
    },
  }
}

/** The two sides take turns call by call, since a call's cost drifts with the machine's load by more than the target. */
async function pairOfRuns(bench: Bench, name: string, setUpAgent) {
  const count = bench.size(60)
  const [agent, bareAgent] = [await setUpAgent(name), await setUpAgent(name)]
  if (name === 'gemini') for (const each of [agent, bareAgent]) switchOffLoopCheck(each)
  const baseline = join(root, `test/bench/baselines/${BASELINES[name]}-agents.js`)
  const [bare, ours] = await Promise.all([
    heldRun(bench, bareAgent, count, () =>
      runScript(bareAgent.home, [baseline, name, '[[calls]]'], { cwd: bareAgent.project }),
    ),
    heldRun(bench, agent, count, () =>
      docket(bench.folder(), ['run', '--agent', name, '[[calls]]'], { cwd: agent.project }),
    ),
  ])
  const times = { ours: [], bare: [] }
  for (let index = 0; index < count; index++) {
    times.ours.push(await ours.call())
    times.bare.push(await bare.call())
  }
  await Promise.all([ours.finish(), bare.finish()])
  for (const each of [agent, bareAgent]) each.close()
  return { ours: median(times.ours), bare: median(times.bare) }
}

async function text(bench: Bench, name: string, agent) {
  await using window = await Window.open(bench.folder())
  const frame = median(await window.evaluate('probe.frames(1000)'))
  const [shown, done] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
  const delays: Promise<number>[] = []
  // The scripted model sends sixteen characters at a time.
  const tags = Array.from({ length: TAGS }, (_, index) => `Q${index}Q and so on`.padEnd(15, '.') + ' ')
  async function each({ delta, choices, candidates }) {
    delta ??= choices?.[0].delta.content ?? candidates?.[0].content.parts[0]
    const tag = /^Q\d+Q/.exec(delta?.text ?? (typeof delta === 'string' ? delta : ''))?.[0]
    if (!tag) return
    await delays.at(-1)
    const painted = window.painted(`document.querySelector('[role=tabpanel]')?.textContent.includes('${tag}')`)
    await pause(50 + Math.random() * 17)
    const sentAt = now()
    if (delays.push(painted.then((time) => time - sentAt)) === TAGS) done.resolve()
  }
  agent.scripts.text = [{ text: tags.join(''), before: () => shown.promise, each }]
  await window.invoke('sessions.start', {
    agent: name,
    providerId: name,
    model: '',
    folder: agent.project,
    prompt: 'Talk [[text]]',
    mode: 'ask',
  })
  await window.click([SESSION, 'Talk'], shows('[data-seq]', 'Talk'))
  shown.resolve()
  await done.promise
  bench.report.ratio('  its text, from the model to the screen, in frames', median(await Promise.all(delays)), frame, 3)
}

export async function run(bench: Bench) {
  if (!process.env.DOCKET_TEST_AGENTS)
    return console.log(
      '  Real agents run only in isolation: npm run test:agents -- exec npm run bench -- native-agents',
    )
  const { setUpAgent } = await import('../../agents/support/agent.ts')
  for (const name of Object.keys(BASELINES)) {
    // Two processes of one agent differ by up to a tenth for as long as they live, so one pair of runs is one sample.
    const { pair } = await bench.compare(5, { pair: () => pairOfRuns(bench, name, setUpAgent) })
    bench.report.ratio(`${name}: a command allowed by rule`, pair.ours, pair.bare, 1.2)
    const agent = await setUpAgent(name)
    Object.assign(process.env, agent.env)
    await text(bench, name, agent)
    agent.close()
  }
}
