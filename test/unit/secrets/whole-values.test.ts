import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { maskCommand, maskEvent, maskText } from '../../../src/main/secrets/mask.ts'
import { holdsPlainSecret } from '../../../src/main/secrets/plain-secret.ts'
import { newEvent } from '../../../src/shared/events/index.ts'

const VALUE = 'Zq8vLm3Xw9Tb'

test.each([
  ['DB_PW=Zq8vLm3Xw9Tb', 'Zq8vLm3Xw9Tb'],
  ['SMTP_PASS=abcd efgh ijkl mnop', 'ijkl'],
  ["DB_PASSWORD='k9$Zq8vLm3Xw9Tb'", 'Zq8vLm3Xw9Tb'],
  ["DB_PASSWORD='Xy7!k9&Zq8vLm3Xw9Tb'", 'Zq8vLm3Xw9Tb'],
  ['DB_PASSWORD=%Zq8vLm3Xw9Tb', 'Zq8vLm3Xw9Tb'],
  ['DB_PASSWORD="Xy7k<Zq8vLm3Xw9Tb"', 'Zq8vLm3Xw9Tb'],
  ['AUTH_SALT=9f2c4e7a1b3d5f60718293a4b5c6d7e8', '9f2c4e7a1b3d5f60718293a4b5c6d7e8'],
  ['BASIC_AUTH=admin:Zq8vLm3Xw9Tb', 'Zq8vLm3Xw9Tb'],
  ['AZURE_PAT=9f2c4e7a1b3d5f60718293a4b5c6d7e8', '9f2c4e7a1b3d5f60718293a4b5c6d7e8'],
  ['postgres://app:ab/Zq8vLm3Xw9Tb@db/x', 'Zq8vLm3Xw9Tb'],
  ['app:Zq8vLm3Xw9Tb@tcp(db:3306)/x', 'Zq8vLm3Xw9Tb'],
  ['host=db user=a password=supersecret dbname=x', 'supersecret'],
  [
    'https://x.blob.example.invalid/a?sv=2022&sig=9f2c4e7a1b3d5f60718293a4b5c6d7e8%3D',
    '9f2c4e7a1b3d5f60718293a4b5c6d7e8',
  ],
  ['{"password":"ab1&Zq8vLm3Xw9Tb"}', 'Zq8vLm3Xw9Tb'],
  ['{"pwd":"Zq8vLm3Xw9Tb"}', 'Zq8vLm3Xw9Tb'],
  ['  POSTGRES_PASSWORD: mySecretPass', 'mySecretPass'],
  ['password: >-\n  Zq8vLm3Xw9Tb', 'Zq8vLm3Xw9Tb'],
  ['spring.datasource.password=supersecret', 'supersecret'],
  ['requirepass Zq8vLm3Xw9Tb', 'Zq8vLm3Xw9Tb'],
  ['_auth=dXNlcjpacTh2TG0zWHc5VGI=', 'dXNlcjpacTh2TG0zWHc5VGI='],
  ['os.getenv("DB_PASSWORD", "Zq8vLm3Xw9Tb")', 'Zq8vLm3Xw9Tb'],
  ["CREATE USER app WITH PASSWORD 'Zq8vLm3Xw9Tb';", 'Zq8vLm3Xw9Tb'],
  ['const password = `Zq8vLm3Xw9Tb`', 'Zq8vLm3Xw9Tb'],
  ['Authorization: ApiKey 9f2c4e7a1b3d5f60718293a4b5c6d7e8', '9f2c4e7a1b3d5f60718293a4b5c6d7e8'],
  ['Authorization: Bearer 12|9f2c4e7a1b3d5f60718293a4b5c6d7e8', '9f2c4e7a1b3d5f60718293a4b5c6d7e8'],
  ['Cookie: theme=dark; sessionid=9f2c4e7a1b3d5f60718293a4b5c6d7e8', '9f2c4e7a1b3d5f60718293a4b5c6d7e8'],
  ['setx API_KEY Zq8vLm3Xw9Tb', 'Zq8vLm3Xw9Tb'],
  ["set -gx DB_PASSWORD 'a b&Zq8vLm3Xw9Tb'", 'Zq8vLm3Xw9Tb'],
  ['aws configure set aws_secret_access_key Zq8vLm3Xw9Tb', 'Zq8vLm3Xw9Tb'],
  ['npm config set //registry.example.invalid/:_authToken Zq8vLm3Xw9Tb', 'Zq8vLm3Xw9Tb'],
  ['redis-cli -a Zq8vLm3Xw9Tb', 'Zq8vLm3Xw9Tb'],
  ['x --client-secret Zq8vLm3Xw9Tb', 'Zq8vLm3Xw9Tb'],
])('%j loses %j', (text, hidden) => {
  expect(maskText(text)).not.toContain(hidden)
})

test.each([
  'const key = process.env.API_KEY || "§"',
  "define('DB_PASSWORD', '§');",
  'config.setPassword("§")',
  'machine a.test login me password §',
  'Server=db;User Id=sa;Password=§;Encrypt=true',
  "CREATE USER a IDENTIFIED BY '§';",
  'docker login -u me -p § a.test',
  'java -Ddb.password=§ -jar a.jar',
  '{"auths":{"a.test":{"auth":"§"}}}',
  'Set-Cookie: sid=§; Path=/',
  'curl -u "me:a&§" a.test',
  '["PATH=/bin","DB_PASSWORD=a;§","HOME=/root"]',
  'secret: |\n  first line\n  §\nnext: kept',
  '[db]\npassword = §',
  'password = """§"""',
  'https://u:§@a.test/@scope/pkg@1.2.3',
])('the value in %j is masked', (form) => {
  const masked = maskText(form.replace('§', VALUE))
  expect(masked).not.toContain(VALUE)
  expect(masked.endsWith(form.slice(form.indexOf('§') + 1))).toBe(true)
})

test.each([
  '"jsonwebtoken": "^9.0.2"',
  '"cookie": "0.7.1"',
  '"@octokit/auth-token": "^4.0.0"',
  'MAX_TOKEN=4096',
  '"forgotPassword": "Forgot?"',
  "RESET_PASSWORD = 'RESET_PASSWORD'",
  "resetPassword: '/reset-password'",
  'docker run --name mysql -p3306:3306 mysql',
  'docker run --user www-data:www-data x',
  '    password: Mapped\n',
  'project_key: PROJ-1234',
  's3_key = "uploads/2024/a.png"',
])('%j is left alone', (text) => {
  expect(maskText(text)).toBe(text)
})

const SYMBOLS = '!#$%&()*+,-./:;<=>?@[]^_`{|}~'
const ALPHABET = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789${SYMBOLS}`.split('')
const password = fc.noShrink(fc.noBias(fc.string({ unit: fc.constantFrom(...ALPHABET), minLength: 20, maxLength: 20 })))
const piecesOf = (text) => Array.from({ length: text.length - 5 }, (_, at) => text.slice(at, at + 6))

test.each([
  "DB_PASSWORD='§'",
  'export DB_PASSWORD="§"',
  'DB_PASSWORD=§',
  '.env:3:DB_PASSWORD=§',
  '+SMTP_PASS=§',
  '{"user":"a","password":"§","port":1}',
  '{\\"password\\":\\"§\\"}',
  "  password: '§'",
  '  password: §',
  'db.password=§',
  "connect(host='a', password='§')",
  'postgres://app:§@db:5432/x',
  "login --password '§' --yes",
])('no piece of a random password is left of %j', (form) => {
  fc.assert(
    fc.property(password, (value) => {
      const masked = maskText(`before\n${form.replace('§', () => value)}\nafter`)
      expect(piecesOf(value).filter((piece) => masked.includes(piece))).toEqual([])
      expect(masked).toMatch(/^before\n.*\nafter$/)
    }),
    { numRuns: 1000 },
  )
})

test.each(["DB_PASSWORD='§' ./migrate", "cat > .env <<'EOF'\nDB_PASSWORD=§\nEOF", "psql 'postgres://a:§@db/x'"])(
  'a quoted password in the command %j is masked whole',
  (form) => {
    fc.assert(
      fc.property(password, (value) => {
        const masked = maskCommand(form.replace('§', () => value))
        expect(piecesOf(value).filter((piece) => masked.includes(piece))).toEqual([])
      }),
      { numRuns: 500 },
    )
  },
)

const HIDING_PLACES = [
  'TOKEN=abcd;Ran9x',
  'TOKEN=abcd&&Ran9x',
  'SMTP_PASS=abcd Ran9x more words',
  'TOKEN="ab9!cd$(Ran9x)"',
  'TOKEN="ab9!cd`Ran9x`"',
  "echo 'TOKEN=';Ran9x;#'",
  "echo '\nTOKEN=';Ran9x;#'",
  "# '\necho 'a\nTOKEN=';Ran9x;#'",
  `echo "TOKEN='ab9!$(Ran9x)'"`,
  "eval TOKEN='abcd;Ran9x'",
  `bash -c 'TOKEN=abcd;Ran9x'`,
  `echo 'TOKEN=abcd;Ran9x' | bash`,
  "cat <<E\nTOKEN='ab9!$(Ran9x)'\nE",
  "bash <<'E'\nTOKEN=abcd;Ran9x\nE",
  'echo x://u:ab;Ran9x;#@host',
  'echo password: |\n  Ran9x',
  'echo Cookie: sid=ab|Ran9x',
]

test.skipIf(process.platform === 'win32').each(HIDING_PLACES)('what bash runs in %j stays in sight', (command) => {
  const script = `exec 3>&1 >/dev/null; Ran9x() { echo ran >&3; }; export -f Ran9x\n${command}`
  // With a socket for its input, bash would read the person's own .bashrc.
  const options = { encoding: 'utf8', env: { PATH: process.env.PATH }, stdio: ['ignore', 'pipe', 'pipe'] }
  expect(execFileSync('bash', ['-c', script], options)).toBe('ran\n')
  const { data } = maskEvent(newEvent('tool.called', { callId: 'c', toolName: 'bash', arguments: { command } }))
  expect(data.arguments.command).toContain('Ran9x')
})

const LINES = [
  'MC4CAQAwBQYDK2VwBCIEIJ8x1d0Zq7hT3kLm9pQw5rYv2sNb6uGf4eCa8iXoWzKj',
  'Tb6uGf4eCa8iXoWzKj+C4CAQAwBQYDK2VwBCIEIJ8x1d0Zq7hT3kLm9p/w5rYv2s',
  'Qw5rYv2sNb==',
]
const KEY = ['-----BEGIN PRIVATE KEY-----', ...LINES, '-----END PRIVATE KEY-----']

test.each([
  ['grep', (line, at) => `deploy/a.yml-${at}-${line}\n`],
  ['a listing', (line, at) => `${at}.     ${line}\n`],
  ['cat -n', (line, at) => `    ${at}\t${line}\r\n`],
  ['a diff', (line) => `+    ${line}\n`],
  ['a comment', (line) => `# ${line}\n`],
  ['a log', (line) => `2026-01-01T10:00:00Z web-1 | ${line}\n`],
  ['code', (line) => `  "${line}\\n" +\n`],
  ['JSON', (line) => `${line}\\n`],
  ['one line', (line) => `${line} `],
])('no line of a private key is left as %s shows it', (_, shown) => {
  const text = `${KEY.map(shown).join('')}after`
  expect(LINES.filter((line) => maskText(text).includes(line.slice(0, 10)))).toEqual([])
  expect(maskText(text)).toMatch(/-----END PRIVATE KEY-----[^]*after$/)
  expect(holdsPlainSecret(text)).toBe(true)
})

const noise = (length) => 'aB3dE5gH7j'.repeat(10).slice(0, length)

test.each([
  ['sk-ant-api03-§AA', noise(93)],
  ['sk-or-v1-§', '9f2c4e7a'.repeat(8)],
  ['whsec_§', noise(32)],
  ['sbp_§', '9f2c4e7a'.repeat(5)],
  ['7012345678:AA§', noise(33)],
  ['POST https://api.telegram.org/bot7012345679:AA§/sendMessage 200', noise(33)],
  ['shpat_§', '9f2c4e7a'.repeat(4)],
  ['dop_v1_§', '9f2c4e7a'.repeat(8)],
  ['hvs.§', noise(90)],
])('the token in %j is masked, and plainly a secret', (form, value) => {
  const text = form.replace('§', value)
  expect([maskText(text).includes(value.slice(-12)), holdsPlainSecret(text)]).toEqual([false, true])
})

test('a placeholder or a password is not plainly a secret', () => {
  expect(['AKIAIOSFODNN7EXAMPLE', `ghp_${'x'.repeat(36)}`, `PASSWORD=${VALUE}`].filter(holdsPlainSecret)).toEqual([])
})
