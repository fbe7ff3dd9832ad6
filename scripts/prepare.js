// npm runs this after `npm ci`, before `npm pack`, and to install Docket from a git URL.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { root, run } from './run.js'

// `npm ci --omit=dev` leaves nothing to build with.
if (existsSync(join(root, 'node_modules/electron-vite'))) {
  run('npm', ['run', '--silent', 'build'])
} else if (process.env.npm_config_global === 'true' && root.includes('git-clone')) {
  // npm passes --global on to the install in its temporary clone, which then fetches no build tools.
  console.error('npm cannot build a global install from a git URL. Run "npm pack URL", then install that tarball.')
  process.exit(1)
}
