import { assignedAt, kindOfKey, NAME_HINT } from './assignments.ts'
import { matchAt, type Found } from './found.ts'

// No pattern takes a character that means something to a shell, so a mask cannot hide part of a command.
const TOKENS = Object.entries({
  'github-token': 'gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\\w{22,}',
  'gitlab-token': 'glpat-[\\w-]{20,}',
  'api-key': 'sk-(?:ant|proj|svcacct|admin|or)-[\\w-]{20,}|sk-[A-Za-z0-9]{20,}|(?:gsk_|xai-)[A-Za-z0-9]{40,}',
  'stripe-key': '[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9]{24,}',
  'slack-token': 'xox[abeprs]-[A-Za-z0-9-]{10,}|hooks\\.slack\\.com/services/[\\w/]{20,}',
  'aws-key': 'A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])',
  'google-key': 'AIza[\\w-]{35,}|ya29\\.[\\w-]{30,}|GOCSPX-[\\w-]{20,}',
  'registry-token': 'npm_[A-Za-z0-9]{36,}|pypi-AgE[\\w-]{40,}|hf_[A-Za-z0-9]{30,}|dckr_pat_[\\w-]{20,}',
  'sendgrid-key': 'SG\\.[\\w-]{20,24}\\.[\\w-]{40,}',
  jwt: 'eyJ[\\w-]{8,600}\\.eyJ[\\w-]{8,}(?:\\.[\\w-]*)?',
})
const TOKEN = new RegExp(
  `(?<=^|[^A-Za-z0-9]|\\\\[nrt]|%[0-9A-F]{2}|\\[[0-9;]{0,12}m)(?:${TOKENS.map(([, pattern]) => `(${pattern})`).join('|')})`,
  'y',
)

/** Finds, in one pass, each place where a credential may start. Nearly all text has none. */
const HINT = new RegExp(
  [
    'gh[pousr]_|github_pat_|glpat-|sk-|gsk_|xai-|[sr]k_[lt]|whsec_|xox.-|hooks\\.sl|A[KS]IA|AIza|ya29|GOCSPX|npm_|pypi-|hf_|dckr_|SG\\.|eyJ',
    'PRIVATE KEY|Bearer |://| -u | --user |--(?:password|token|api-key|secret) ',
    'mysql|mariadb|sshpass',
    `(${NAME_HINT})`,
  ].join('|'),
  'g',
)

const URL_PASSWORD = /:\/\/[^\s:/"'[]{0,100}:(?!\d+[?#,]|\$)((?:[^\s/"'`$\\;&|<>()[\]{}]|\$(?![({])){1,300})@/dy
const URL_TOKEN = /(?<=https?):\/\/(?=[\w.~%-]{0,40}\d|\w{20})([\w.~%-]{12,300})(?::(?:x-oauth-basic)?)?@/dy
const SHORT_OPTION = /(?:sshpass -p ?|m[\w-]{4,12} (?:[^\n;&|]{0,200}? )?-p)["']?([^\s"'`$\\;&|<>()[\]{}]{3,})/dy
const USER_PASSWORD = / (?:-u|--user) ["']?[\w.@-]{1,100}:(?!\d+\b|\/)([^\s"'`$\\;&|<>()[\]{}]{4,})/dy
const OPTION_VALUE = /(?:Bearer|--[a-z-]+) ["']?(?=[\w.~+/=-]{0,40}\d)([\w.~+/=-]{8,})/dy
// Only whole lines of base64 count, so that a header put before a command does not hide the command.
const KEY_BODY =
  /PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[nr]|(?:Proc-Type|DEK-Info): [\w,-]+){1,40}((?:(?:\s|\\+[nr]){0,20}(?:\d{1,6}[.:\t→] ?|[-+](?=[A-Za-z0-9+/]{64}))?[A-Za-z0-9+/=]{40,}){1,400}(?:(?:\s|\\+[nr]){1,20}[A-Za-z0-9+/=]{1,39}(?=(?:\s|\\+[nr]){1,20}-----END))?)/dy

function groupAt(pattern: RegExp, text: string, at: number, kind: string): Found | undefined {
  const [start, end] = matchAt(pattern, text, at)?.indices?.[1] ?? []
  return start === undefined || end === undefined ? undefined : { start, end, kind }
}

function tokenAt(text: string, start: number): Found | undefined {
  const match = matchAt(TOKEN, text, start)
  const kind = match && TOKENS[match.slice(1).findIndex(Boolean)]?.[0]
  return kind ? { start, end: start + match[0].length, kind } : undefined
}

/** A provider's token is named as such wherever it was found. */
function named(text: string, found: Found | undefined): Found | undefined {
  const token = found && tokenAt(text, found.start)
  return token && token.end >= found.end ? token : found
}

/** The credential that a hint points to, if there is one. */
function credentialAt(text: string, { 0: hint, 1: name, index: at }: RegExpExecArray): Found | undefined {
  if (name) return named(text, assignedAt(text, at))
  if (hint === '://')
    return named(text, groupAt(URL_TOKEN, text, at, 'secret') ?? groupAt(URL_PASSWORD, text, at, 'password'))
  if (/^(?:m|ssh)/.test(hint)) return groupAt(SHORT_OPTION, text, at, 'password')
  if (hint === 'PRIVATE KEY') return groupAt(KEY_BODY, text, at, 'private-key')
  if (hint.startsWith(' ')) return named(text, groupAt(USER_PASSWORD, text, at, 'password'))
  return hint.endsWith(' ') ? named(text, groupAt(OPTION_VALUE, text, at, kindOfKey(hint))) : tokenAt(text, at)
}

export function findCredentials(text: string): Found[] {
  const all: Found[] = []
  HINT.lastIndex = 0
  for (let hint = HINT.exec(text); hint; hint = HINT.exec(text)) {
    const found = credentialAt(text, hint)
    if (!found) continue
    all.push(found)
    HINT.lastIndex = found.end
  }
  return all
}
