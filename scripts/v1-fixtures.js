// Makes test/fixtures/v1. Once version 1 is released, those files must never be made again.
import { requireElectron } from '../bin/electron.js'
import { run } from './run.js'

run(await requireElectron(), ['test/support/make-v1-fixtures.ts'], { ELECTRON_RUN_AS_NODE: '1' })
