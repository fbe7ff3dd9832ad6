// npm runs this after `npm ci`, before `npm pack`, and to install Docket from a git URL.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { root, run } from './run.js'

// `npm ci --omit=dev` leaves nothing to build with.
if (existsSync(join(root, 'node_modules/electron-vite'))) run('npm', ['run', '--silent', 'build'])
