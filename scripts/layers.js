// The architecture's rules for imports. `npm run lint` checks them, with scripts/check-layers.js.

/** Each folder's parts from top to bottom. A part imports only those below it, and a new one needs its line here. */
export const LAYERS = {
  'src/main': [
    'app',
    'cli',
    'index.ts',
    'workers',
    // Features
    'doctor',
    'attach',
    'hooks',
    'evidence',
    'landing',
    'upkeep',
    'erase',
    'export',
    'audit',
    'blame',
    'ledger',
    'usage',
    'import',
    'search',
    'rules',
    'views',
    // The path of a call
    'session',
    'gate',
    'recorder',
    'changes',
    'seals',
    'store',
    // What needs no store
    'agents',
    'policy',
    'git',
    'config',
    'secrets',
    'chain',
    'platform',
  ],
  'src/renderer': ['main.tsx', 'shell', 'features', 'components', 'data', 'ui'],
}

/** The parts of these folders may import each other in any order that makes no ring. */
export const RING_FREE = [
  'src/main/agents',
  'src/main/policy',
  'src/shared',
  'src/renderer/features',
  'src/renderer/components',
]

/** The folders of src/main/agents that are not an agent's adapter, but code that the adapters share. */
export const ADAPTER_KITS = ['acp', 'live', 'logs']

/** What matches a pattern may be imported only from these places. */
export const IMPORTED_ONLY_BY = [
  [/^electron($|\/)/, ['src/main/app/', 'src/preload/']],
  [/^@github\/copilot-sdk/, ['src/main/agents/copilot/']],
  [/^better-sqlite3$/, ['src/main/store/']],
  [/^node:/, ['src/main/']],
  [/^src\/main\//, ['src/main/']],
  [/^src\/preload\//, ['src/preload/']],
  [/^src\/renderer\//, ['src/renderer/']],
]

/** These folders may import only what matches their pattern. The verifier must run with nothing installed. */
export const IMPORTS_ONLY = { 'src/main/chain/': /^(node:|src\/shared\/|src\/main\/(chain|platform)\/)/ }
