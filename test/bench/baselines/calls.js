// One prompt on the bare SDK, with a hook that does nothing and a handler that allows everything. With `ask`, the
// runtime has Docket's rule that puts every command to the handler.
import { sessionOptions, startClient } from './sdk.js'

const [home, folder, baseUrl, ask] = process.argv.slice(2)
const client = await startClient(home)
const session = await client.createSession({
  ...sessionOptions(baseUrl, folder),
  hooks: { onPreToolUse() {} },
  managedSettings: ask && { permissions: { ask: ['Shell(*)'] } },
})
let succeeded = 0
session.on('tool.execution_complete', ({ data }) => (succeeded += Number(data.success)))
await session.sendAndWait({ prompt: 'Go' }, 600_000)
await client.stop()
console.log(JSON.stringify({ succeeded }))
