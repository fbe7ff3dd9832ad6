/** Names of files that hold credentials, and of folders full of them. */
const SECRET_NAMES = [
  '.env .env.* .env-* .env_* *.env .envrc .dev.vars *.tfvars *.tfstate *.tfstate.backup',
  '*.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx id_rsa* id_dsa* id_ecdsa* id_ed25519*',
  '.netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .vault-token .*_history',
  'credentials.json .credentials.json credentials.toml secrets.json secrets.yaml secrets.yml secrets.toml',
  'client_secret*.json service-account*.json .ssh .gnupg .aws .azure .kube .secrets',
].flatMap((line) => line.split(' '))

/** Those that are known only by the folder that they are in. */
export const SECRET_PATHS = [
  '.docker/config.json',
  '.config/gh',
  '.config/gcloud',
  '.codex/auth.json',
  'library/keychains',
]

const SECRETS = [...SECRET_NAMES, ...SECRET_PATHS]

const SECRET = new RegExp(
  `(?:^|/)(?:${SECRETS.map((name) =>
    name
      .replaceAll('.', '\\.')
      .replace(/^\*/, '[^/]*')
      .replace(/(?<!\])\*/, '[^/]*'),
  ).join('|')})(?:/|$)`,
)
const HARMLESS = /\.(?:example|sample|template|dist|pub)$/
const PROCESS_INNARDS = /^\/proc\/[^/]+\/(?:environ|mem|root|cwd|fd|task)(?:\/|$)/

const AGENT_CONFIGURATION = new RegExp(
  `(?:^|/)(?:${[
    '\\.(?:git|husky|githooks|agents|claude|codex|copilot|cursor|gemini|windsurf|cursorrules|mcp\\.json)',
    '\\.github/(?:hooks|agents|skills|prompts|instructions|extensions|copilot[^/]*|[lm][sc]p\\.json)',
    '\\.vscode/(?:mcp|settings|tasks)\\.json',
    '(?:agents|claude|gemini)(?:\\.local|\\.override)?\\.md',
  ].join('|')})(?:/|$)`,
)

/** Many file systems ignore case, and Windows also ignores trailing dots and stream names. */
const plain = (path: string): string =>
  path
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/(?<=[^/. ])(?:[. ]+|::\$data)(?=\/|$)/g, '')

/** Goes by the name alone. Give a path inside the project relative to it, so that the project's own place is ignored. */
export function isSecretFile(path: string): boolean {
  const name = plain(path)
  if (PROCESS_INNARDS.test(name)) return true
  return SECRET.test(name) && !HARMLESS.test(name) && !/(?:^|\/)node_modules\//.test(name)
}

/** Git's own files and what instructs or configures an agent: changing these changes what later runs unasked. */
export const isProtectedFile = (path: string): boolean => AGENT_CONFIGURATION.test(plain(path))

/** The secret files as ripgrep globs, which have no switch for ignoring case. */
export const SECRET_GLOBS = SECRETS.map(
  (name) => `**/${name.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)}`,
)

/** Whether a rule's pattern picks out such files, rather than merely taking them in. */
export const names = (pattern: string, isSuch: (path: string) => boolean): boolean =>
  isSuch(pattern) || isSuch(pattern.replaceAll('*', ''))
