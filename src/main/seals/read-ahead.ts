// Reading and unpacking a long session cost as much as checking it, so a second thread does them. The checker never
// depends on that thread: before it has started, and once it has ended or failed, the checker reads for itself.
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads'
import { digestOf } from '../chain/chain.ts'
import { workerFile } from '../platform/paths.ts'
import { Connection } from '../store/connection.ts'
import { forgetPacks } from '../store/packs.ts'
import { readBatch, type StoredRecord } from './records.ts'

/** A shorter session is checked before a thread has started. */
export const LONG_SESSION = 10_000
const BATCHES_AHEAD = 16
/** With this many batches waiting, the second thread hashes too, so that both are kept busy. */
const ENOUGH_AHEAD = 2
/** Beside the batches that wait, one is being checked and one filled. */
const SLOTS = BATCHES_AHEAD + 2
const SLOT_BYTES = 2 ** 19
const PATIENCE_MS = 2000

/** The shared numbers: the checker's last `seq`, the batches sent and not yet taken, and the state of each side. */
const [CHECKED, WAITING, READER, IS_OVER] = [0, 1, 2, 3]
const [STARTING, READING, ENDED] = [0, 1, 2]

export interface ReadAhead {
  home: string
  file: string
  session: number
  port: MessagePort
  shared: Int32Array
  ring: SharedArrayBuffer
}

/** `records` is JSON, in which a number in place of a body stands for the next so many bytes of the ring. */
interface Parcel {
  records: string
  start: number
}

/** The bodies go through shared memory, since fresh buffers cost a page fault for every few events. */
function toParcel(batch: StoredRecord[], ring: Buffer, start: number): Parcel {
  let used = 0
  for (const record of batch as unknown[][]) {
    const body = record[5]
    if (!Buffer.isBuffer(body)) continue
    const fits = used + body.length <= SLOT_BYTES
    record[5] = fits ? body.length : body.toString()
    if (!fits) continue
    ring.set(body, start + used)
    used += body.length
  }
  return { records: JSON.stringify(batch), start }
}

function fromParcel({ records, start }: Parcel, ring: Buffer): StoredRecord[] {
  const batch = JSON.parse(records) as unknown[][]
  let at = start
  for (const record of batch) if (typeof record[5] === 'number') record[5] = ring.subarray(at, (at += record[5]))
  return batch as StoredRecord[]
}

/** The second thread's whole work. */
export function sendRecords({ home, file, session, port, shared, ring }: ReadAhead): void {
  let db: Connection | undefined
  try {
    db = new Connection(home, file)
    Atomics.store(shared, READER, READING)
    for (let [after, sent] = [Atomics.load(shared, CHECKED), 0]; !Atomics.load(shared, IS_OVER); sent++) {
      const batch = readBatch(db, session, after)
      if (batch.length === 0) return
      after = batch.at(-1)![0]
      if (Atomics.load(shared, WAITING) >= ENOUGH_AHEAD)
        for (const record of batch) if (!record[3]) record[8] = digestOf(record[4], record[5] ?? '')
      port.postMessage(toParcel(batch, Buffer.from(ring), (sent % SLOTS) * SLOT_BYTES))
      Atomics.add(shared, WAITING, 1)
      Atomics.notify(shared, WAITING)
      if (Atomics.wait(shared, WAITING, BATCHES_AHEAD, PATIENCE_MS) === 'timed-out') return
    }
  } finally {
    db?.close()
    Atomics.store(shared, READER, ENDED)
    // One more than was sent, which wakes a checker that waits for a batch.
    Atomics.add(shared, WAITING, 1)
    for (const index of [WAITING, READER]) Atomics.notify(shared, index)
  }
}

function startReader(
  db: Connection,
  session: number,
): { take(after: number): StoredRecord[] | undefined; stop(): void } {
  const { port1, port2: port } = new MessageChannel()
  const shared = new Int32Array(new SharedArrayBuffer(16))
  const ring = new SharedArrayBuffer(SLOTS * SLOT_BYTES)
  const workerData: ReadAhead = { home: db.home, file: db.sqlite.name, session, port, shared, ring }
  // Whatever fails there, the checker meets it too when it reads on.
  new Worker(workerFile('read-ahead'), { workerData, transferList: [port], execArgv: [] })
    .on('error', () => undefined)
    .unref()
  return {
    take(after) {
      Atomics.store(shared, CHECKED, after)
      if (Atomics.load(shared, READER) === READING) Atomics.wait(shared, WAITING, 0, PATIENCE_MS)
      const received = receiveMessageOnPort(port1)
      if (!received) return undefined
      Atomics.sub(shared, WAITING, 1)
      Atomics.notify(shared, WAITING)
      return fromParcel(received.message as Parcel, Buffer.from(ring))
    },
    /** Waits for the thread, since ending one inside native code can take the process with it. */
    stop() {
      Atomics.store(shared, IS_OVER, 1)
      Atomics.store(shared, WAITING, 0)
      Atomics.notify(shared, WAITING)
      for (const state of [STARTING, READING]) Atomics.wait(shared, READER, state, PATIENCE_MS)
      port1.close()
    },
  }
}

/** A session's records, in order. `expected` is about how many there are. Bytes are valid only until the next record. */
export function* readRecords(db: Connection, session: number, expected: number): Generator<StoredRecord> {
  forgetPacks(db)
  // Another connection would not see what this one's open transaction sees.
  const reader = expected >= LONG_SESSION && !db.sqlite.inTransaction ? startReader(db, session) : undefined
  try {
    for (let after = 0; ;) {
      const batch = reader?.take(after) ?? readBatch(db, session, after)
      if (batch.length === 0) return
      for (const record of batch) {
        // The two threads may both have read the records at which one takes over.
        if (record[0] <= after) continue
        after = record[0]
        yield record
      }
    }
  } finally {
    reader?.stop()
  }
}
