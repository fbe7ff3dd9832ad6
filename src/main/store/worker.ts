import { workerData } from 'node:worker_threads'
import { serve } from '../threads/serve.ts'
import type { Connection } from './connection.ts'
import { openDatabase } from './open.ts'
import * as operations from './operations.ts'

let db: Connection | undefined

// Opened on first use, so that a failure reaches the caller and the next call tries again.
const bind =
  (operation: (db: Connection, ...args: never[]) => unknown) =>
  (...args: never[]): unknown =>
    operation((db ??= openDatabase(workerData as string)), ...args)

serve(Object.fromEntries(Object.entries(operations).map(([name, operation]) => [name, bind(operation)])))
