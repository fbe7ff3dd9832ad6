import { createHash, type KeyObject, randomBytes, sign } from 'node:crypto'

const sha256 = (...parts: (string | Buffer)[]) =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest()

/** An audit file over any event bytes, written from the format's description and with none of Docket's code. */
export function forge(
  sessionId: string,
  bodies: string[],
  { publicKey, privateKey }: { publicKey: string; privateKey: KeyObject },
) {
  let chain = sha256(sessionId)
  const records = bodies.map((body, index) => {
    const salt = randomBytes(16)
    chain = sha256(chain, sha256(salt, body))
    return `{"seq":${index + 1},"chain":"${chain.toString('hex')}","salt":"${salt.toString('hex')}","event":${body}}`
  })
  const claim = { count: bodies.length, chain: chain.toString('hex'), withheld: [], signedAt: new Date().toISOString() }
  const statement = `docket-audit-v1\n${sessionId}\n${claim.count}\n${claim.chain}\n\n${claim.signedAt}\n`
  const signature = sign(null, Buffer.from(statement), privateKey).toString('base64')
  const header = JSON.stringify({ format: 'docket-audit', version: 1, sessionId })
  return `${[header, ...records, JSON.stringify({ seal: { ...claim, publicKey, signature } })].join('\n')}\n`
}
