// The SDK's own way to read a session. Starting the runtime is not timed.
import { sessionOptions, startClient } from './sdk.js'

const [folder, id, baseUrl] = process.argv.slice(2)
const client = await startClient(folder)
const startedAt = performance.now()
const session = await client.resumeSession(id, sessionOptions(baseUrl, folder))
const events = await session.getEvents()
console.log(JSON.stringify({ ms: performance.now() - startedAt, events: events.length }))
await client.forceStop()
