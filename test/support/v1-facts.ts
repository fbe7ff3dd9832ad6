import { docket } from './cli.ts'

const pick = (value: object, fields: string) => Object.fromEntries(fields.split(' ').map((name) => [name, value[name]]))

/** What the command line says of a data folder and an audit file, in the fields that scripts may rely on. */
export async function factsOf(home: string, auditFile: string) {
  const ask = async (fields: string, ...args: string[]) =>
    (await docket([...args, '--json'], { env: { DOCKET_HOME: home } })).json.map((line) => pick(line, fields))
  const verify = async (what: string) => (await ask('ok events withheld source fingerprint', 'verify', what))[0]
  const listed = await ask('id title source status events userPrompts toolCalls subagents tokens', 'list')
  const sessions = listed.map(async (session) => ({
    ...session,
    verified: await verify(session.id),
    calls: await ask('callId sourceCallId toolName target spawnedBy outcome decision', 'calls', session.id),
  }))
  return { sessions: await Promise.all(sessions), auditFile: await verify(auditFile) }
}
