// Reading, unpacking and hashing are half of the work of checking a long session, so a second thread does them. The
// checker never waits for that thread: a pack that has not come by the time it is needed is read as usual.
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads'
import { digestOf } from '../chain/chain.ts'
import { workerFile } from '../platform/paths.ts'
import { Connection } from '../store/connection.ts'
import { rangeOf, seqOf } from '../store/keys.ts'
import { loadPack, Pack, type PackRow, readPack } from '../store/packs.ts'

/** A shorter session is checked before a thread has started. */
export const LONG_SESSION = 10_000
const BYTES_AHEAD = 2 ** 22
const PATIENCE_MS = 2000

/** The shared numbers: the `seq` of the checker's pack, the bytes sent and not yet taken, and whether each side has ended. */
const [REACHED, WAITING, IS_OVER, HAS_ENDED] = [0, 1, 2, 3]

export interface ReadAhead {
  home: string
  file: string
  session: number
  port: MessagePort
  shared: Int32Array
}

type Parcel = Omit<PackRow, 'entries'> & Record<'entries' | 'unpacked', Uint8Array> & { digests: string[] }

const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length)

function sendEach(db: Connection, { session, port, shared }: ReadAhead): void {
  for (const key of db.column<number>(
    'SELECT key FROM packs WHERE key BETWEEN ? AND ? ORDER BY key',
    rangeOf(session),
  )) {
    for (let waiting; (waiting = Atomics.load(shared, WAITING)) > BYTES_AHEAD;) Atomics.wait(shared, WAITING, waiting)
    if (Atomics.load(shared, IS_OVER)) return
    if (seqOf(key) <= Atomics.load(shared, REACHED)) continue
    const pack = new Pack(db.read(() => loadPack(db, key)))
    const { row, unpacked } = pack
    // With little in hand, the hashing is left to the checker, so that both are kept busy.
    const hashed = Atomics.load(shared, WAITING) > BYTES_AHEAD / 8 ? pack.events() : []
    const digests = hashed.map(({ salt, body }) => digestOf(salt, body))
    const parcel: Parcel = { ...row, bytes: Buffer.of(), passages: [], unpacked, digests }
    Atomics.add(shared, WAITING, unpacked.length)
    // A small buffer shares its memory with others.
    port.postMessage(parcel, unpacked.length > Buffer.poolSize ? [unpacked.buffer as ArrayBuffer] : [])
  }
}

/** The second thread's whole work. */
export function sendPacks(given: ReadAhead): void {
  let db: Connection | undefined
  try {
    const opened = (db = new Connection(given.home, given.file))
    opened.inOnePass(() => sendEach(opened, given))
  } finally {
    db?.close()
    Atomics.store(given.shared, HAS_ENDED, 1)
    Atomics.notify(given.shared, HAS_ENDED)
  }
}

interface Reader {
  readPack: typeof readPack
  bytesAhead(): number
  stop(): void
}

/** For one pass through a session. */
export function readAhead(db: Connection, session: number): Reader {
  const { port1, port2: port } = new MessageChannel()
  const shared = new Int32Array(new SharedArrayBuffer(16))
  const workerData: ReadAhead = { home: db.home, file: db.sqlite.name, session, port, shared }
  // Whatever fails there, the checker meets it too when it reads for itself.
  new Worker(workerFile('read-ahead'), { workerData, transferList: [port], execArgv: [] })
    .on('error', () => undefined)
    .unref()
  let latest: Pack | undefined
  return {
    bytesAhead: () => Atomics.load(shared, WAITING),
    readPack(_, key, size) {
      Atomics.store(shared, REACHED, seqOf(key))
      for (let received; (latest?.key ?? 0) < key && (received = receiveMessageOnPort(port1));) {
        const { entries, unpacked, digests, ...row } = received.message as Parcel
        latest = new Pack({ ...row, entries: asBuffer(entries) }, asBuffer(unpacked), digests)
        Atomics.sub(shared, WAITING, unpacked.length)
        Atomics.notify(shared, WAITING)
      }
      return latest?.key === key && latest.row.size === size ? latest : readPack(db, key, size)
    },
    /** Waits for the thread, since ending one inside native code can take the process with it. */
    stop() {
      Atomics.store(shared, IS_OVER, 1)
      Atomics.store(shared, WAITING, -(2 ** 30))
      Atomics.notify(shared, WAITING)
      Atomics.wait(shared, HAS_ENDED, 0, PATIENCE_MS)
      port1.close()
    },
  }
}
