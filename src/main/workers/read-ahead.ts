import { workerData } from 'node:worker_threads'
import { type ReadAhead, sendPacks } from '../seals/read-ahead.ts'

sendPacks(workerData as ReadAhead)
