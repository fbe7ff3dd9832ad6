// One prompt on the bare SDK, with a hook that does nothing and a handler that allows everything.
import { sessionOptions, startClient } from './sdk.js'

const [home, folder, baseUrl] = process.argv.slice(2)
const client = await startClient(home)
const session = await client.createSession({ ...sessionOptions(baseUrl, folder), hooks: { onPreToolUse() {} } })
let succeeded = 0
session.on('tool.execution_complete', ({ data }) => (succeeded += Number(data.success)))
await session.sendAndWait({ prompt: 'Go' }, 600_000)
await client.stop()
console.log(JSON.stringify({ succeeded }))
