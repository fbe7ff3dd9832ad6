/** A stretch of text to hide. */
export interface Found {
  start: number
  end: number
  kind: string
}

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

const CREDENTIAL_NAME =
  '(?:pass(?:word|wd|phrase)|[_-]pass|[_-]pwd|secret|token|(?:api|access|secret|private|account|signing|encryption|master)[_-]?key|authorization|cookie)'

/** A field or variable whose value is a credential. */
export const CREDENTIAL_KEY = new RegExp(`${CREDENTIAL_NAME}$`, 'i')

/** Finds, in one pass, each place where a credential may start. Nearly all text has none. */
export const HINT = new RegExp(
  [
    'gh[pousr]_|github_pat_|glpat-|sk-|gsk_|xai-|[sr]k_[lt]|whsec_|xox.-|hooks\\.sl|A[KS]IA|AIza|ya29|GOCSPX|npm_|pypi-|hf_|dckr_|SG\\.|eyJ',
    'PRIVATE KEY|Bearer |://| -u | --user |--(?:password|token|api-key|secret) ',
    '[=:](?<=(?:[rRwW][dD]|[sSiI][eE]|[sS][sS]|[eE][tTnNyY]|[oO][nN])\\\\?["\']? ?[=:])',
  ].join('|'),
  'g',
)

const NAME_BEFORE = new RegExp(`(?<=([\\w.-]{0,40}${CREDENTIAL_NAME})(?:\\\\?["'])?( ?))[=:]`, 'iy')
const VALUE_CHARACTER = '(?:[^\\s"\'`$\\\\;&|<>(){}[\\],]|\\$(?![\\w({]))'
// A value is judged by its start, so that text which is all names and no credentials is still read in linear time.
const VALUE = new RegExp(`([ \\t]{0,4})(\\\\?["'])?((?:Bearer|Basic|[Tt]oken) )?(${VALUE_CHARACTER}{1,80})`, 'y')
const VALUE_REST = new RegExp(`${VALUE_CHARACTER}{0,20000}`, 'y')
/** Between quotes, commas and braces are hidden too. Spaces never are: the quote may have been a closing one. */
const QUOTED_REST = /(?:[^\s"'`\\;&|<>()[\]$]|\$(?![({])){0,200}(?=\\?["'])/y
const URL_PASSWORD = /:\/\/[^\s:/@"'[]{0,100}:([^\s/"'`$\\;&|<>()[\]{}]{1,300})@/dy
const USER_PASSWORD = / (?:-u|--user) ["']?[\w.@-]{1,100}:(?!\d+\b|\/)([^\s"'`$\\;&|<>()[\]{}]{4,})/dy
const OPTION_VALUE = /(?:Bearer|--[a-z-]+) ["']?(?=[\w.~+/=-]{0,40}\d)([\w.~+/=-]{8,})/dy
// Only whole lines of base64 count, so that a header put before a command does not hide the command.
const KEY_BODY =
  /PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[nr]|(?:Proc-Type|DEK-Info): [\w,-]+){1,40}((?:(?:\s|\\+[nr]){0,20}(?:\d{1,6}[.:\t→] ?|[-+](?=[A-Za-z0-9+/]{64}))?[A-Za-z0-9+/=]{40,}){1,400}(?:(?:\s|\\+[nr]){1,20}[A-Za-z0-9+/=]{1,39}(?=(?:\s|\\+[nr]){1,20}-----END))?)/dy

const NOT_A_SECRET =
  /^(?:true|false|null|none|nil|undefined|string|required|include|omit|same-origin|bearer|basic|[*x.…•-]+)$|^[~.]{0,2}\/[a-z]+\/|^[=:%]/i

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at
  return pattern.exec(text)
}

function groupAt(pattern: RegExp, text: string, at: number, kind: string): Found | undefined {
  const [start, end] = matchAt(pattern, text, at)?.indices?.[1] ?? []
  return start === undefined || end === undefined ? undefined : { start, end, kind }
}

function tokenAt(text: string, start: number): Found | undefined {
  const match = matchAt(TOKEN, text, start)
  const kind = match && TOKENS[match.slice(1).findIndex(Boolean)]?.[0]
  return kind ? { start, end: start + match[0].length, kind } : undefined
}

export const kindOfKey = (name: string): string => (/pass|pwd/i.test(name) ? 'password' : 'secret')

const looksRandom = (value: string): boolean => value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value)

/** Whether a literal value under such a name is worth hiding. `token` also names pieces of text and page markers. */
export function isCredential(name: string, value: string): boolean {
  if (value.length < 4 || NOT_A_SECRET.test(value)) return false
  return !/^token$|page_?token$|next_?token$|[be]os_token$|pad_token$/i.test(name) || looksRandom(value)
}

/** The value in `NAME=value` or `"name": "value"`, unless it reads as code. */
function assignedAt(text: string, at: number): Found | undefined {
  const [, name, spaceBefore] = matchAt(NAME_BEFORE, text, at) ?? []
  const match = name === undefined ? null : matchAt(VALUE, text, at + 1)
  if (name === undefined || !match) return undefined
  const [whole, spaceAfter, quote, scheme, value = ''] = match
  const seen = at + 1 + whole.length
  const setting = text[at] === '=' && !spaceBefore && !spaceAfter && !/[a-z]/.test(name)
  if (!isCredential(setting ? '' : name, value)) return undefined

  const rest = quote ? (matchAt(QUOTED_REST, text, seen)?.[0] ?? '') : ''
  // A sentence under such a name is a label or a message.
  const sentence = text[seen] === ' ' && !setting
  const code = /[([]/.test(text[seen] ?? '') || /^[a-z_]\w*[?!]?(?:\.[a-z_]\w{0,30}[?!]?)+$/i.test(value)
  const numbered =
    (looksRandom(value) && !/^[a-z_]+\d{1,2}[a-z_]*$/i.test(value)) ||
    (/pass/i.test(name) && /\d/.test(value) && value.length > 5)
  const literal = quote ? !sentence || numbered : !code && (setting || scheme !== undefined || numbered)
  if (!literal) return undefined
  const end = seen + (rest || (matchAt(VALUE_REST, text, seen)?.[0] ?? '')).length
  return { start: seen - value.length, end, kind: kindOfKey(name) }
}

/** A provider's token is named as such wherever it was found. */
function named(text: string, found: Found | undefined): Found | undefined {
  const token = found && tokenAt(text, found.start)
  return token && token.end >= found.end ? token : found
}

/** The credential that a hint points to, if there is one. */
export function credentialAt(text: string, at: number, hint: string): Found | undefined {
  if (hint.length === 1) return named(text, assignedAt(text, at))
  if (hint === '://') return named(text, groupAt(URL_PASSWORD, text, at, 'password'))
  if (hint === 'PRIVATE KEY') return groupAt(KEY_BODY, text, at, 'private-key')
  if (hint.startsWith(' ')) return named(text, groupAt(USER_PASSWORD, text, at, 'password'))
  return hint.endsWith(' ') ? named(text, groupAt(OPTION_VALUE, text, at, kindOfKey(hint))) : tokenAt(text, at)
}
