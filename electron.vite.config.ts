import { readdirSync } from 'node:fs'
import tailwind from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'

// Each thread's entry, src/main/workers/NAME.ts, becomes out/main/NAME-worker.js, where `workerFile` looks for it.
const workers = readdirSync('src/main/workers')
  .filter((file) => file !== 'registry.ts')
  .map((file) => [file.replace('.ts', '-worker'), `src/main/workers/${file}`])

// Bundled libraries ship with their licences.
const license = { fileName: 'licences.md' }

// Each file costs a start about half a millisecond, so what nearly every command and thread needs lies in a few.
const groups = [
  // The window's entry needs these to turn the compile cache on, which the larger files then gain from.
  { name: 'base', priority: 4, test: /(platform[\\/]paths|shared[\\/](errors|i18n))\.ts$/ },
  // Kept out of the store's file, which the window does not need for its first drawing.
  {
    name: 'common',
    priority: 3,
    test: /(store[\\/]failures|platform[\\/]version|shared[\\/](attach|integrations|permissions|search|usage|views|audit[\\/](record|review)))\.ts$/,
  },
  { name: 'agents', priority: 2, test: /main[\\/]agents[\\/]registry\.ts$/ },
  { name: 'store', priority: 1, test: /main[\\/]store[\\/](open|ownership|seals|lookups|team)\.ts$/ },
]

/** To `import` one of Node's modules loads all of its lazy parts too, such as Web Crypto. */
const plainBuiltins: Plugin = {
  name: 'plain-builtins',
  renderChunk: (code) =>
    code.replace(
      /^import (\{[^}]*\}|[\w$]+) from ("node:[\w/]+");$/gm,
      (_, names: string, id: string) => `var ${names.replaceAll(' as ', ': ')} = process.getBuiltinModule(${id});`,
    ),
}

export default defineConfig({
  main: {
    plugins: [plainBuiltins],
    build: {
      // The command line and the library also run on plain Node.
      target: 'node22.15',
      license,
      rolldownOptions: {
        input: {
          app: 'src/main/app/index.ts',
          cli: 'src/main/cli/index.ts',
          index: 'src/main/index.ts',
          ...Object.fromEntries(workers),
        },
        // It finds the package by its own place on disk.
        external: [/\/bin\/electron\.js$/],
        preserveEntrySignatures: 'allow-extension',
        output: { chunkFileNames: '[name]-[hash].js', codeSplitting: { groups } },
      },
    },
  },
  // A sandboxed preload must be CommonJS.
  preload: { build: { rolldownOptions: { output: { format: 'cjs' } } } },
  renderer: {
    plugins: [react(), tailwind()],
    build: {
      minify: true,
      license,
      // Each file costs the launch a round trip to the main process.
      rolldownOptions: { output: { codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] } } },
    },
    worker: { format: 'es' },
  },
})
