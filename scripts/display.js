import { run } from './run.js'

/** Runs a command that opens windows. On Linux it gets a display of its own, with a window manager for keyboard focus. */
export function runOnDisplay(command) {
  if (process.platform !== 'linux') return run(command[0], command.slice(1))
  const withWindowManager = ['sh', '-c', 'openbox >/dev/null 2>&1 & exec "$@"', 'sh', ...command]
  run('xvfb-run', ['--auto-servernum', '--server-args=-screen 0 1440x900x24', ...withWindowManager], {
    WAYLAND_DISPLAY: '',
  })
}
