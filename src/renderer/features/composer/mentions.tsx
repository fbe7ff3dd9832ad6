import { type KeyboardEvent, type ReactNode, useId, useState } from 'react'
import type { SlashCommand } from '../../../shared/api/session-controls.ts'
import { useApi } from '../../data/api.ts'
import { messages } from './messages.ts'

interface Mentions {
  /** For the text box. */
  aria: { 'aria-controls'?: string; 'aria-activedescendant'?: string }
  /** True if the list took the key. */
  takeKey(event: KeyboardEvent): boolean
  list: ReactNode
}

/** Where / looks for commands, and those that the box's owner carries out itself. */
export interface Commands {
  agent: string
  builtIn?: SlashCommand[]
}

/** Offers files while an @ word is being typed, and commands for a / at the start. `replace` puts text in place of a range. */
export function useMentions(
  folder: string | null,
  commands: Commands,
  text: string,
  caret: number,
  replace: (from: number, to: number, text: string) => void,
): Mentions {
  const id = useId()
  const [picked, pick] = useState({ query: '', index: 0 })
  const [dismissedAt, dismiss] = useState(-1)
  const slash = text.startsWith('/') ? /^\/([^\s/]*)$/.exec(text.slice(0, caret))?.[1] : undefined
  const query = slash ?? /(?<![\w@])@([^\s@"]*)$/.exec(text.slice(Math.max(0, caret - 300), caret))?.[1]
  const from = caret - (query?.length ?? 0) - 1
  const wanted = Boolean(folder) && query !== undefined && slash === undefined && dismissedAt !== from
  const wantsCommand = slash !== undefined && dismissedAt !== from
  // The request differs while the list is closed, so that the commands' files are read again when it next opens.
  const personal =
    useApi(
      'slash.list',
      { agent: wantsCommand ? commands.agent : '', folder: folder || undefined },
      { enabled: wantsCommand },
    ).data ?? []
  if (dismissedAt !== -1 && query === undefined) dismiss(-1)
  const found = useApi(
    'files.suggest',
    { folder: folder ?? '', query: query ?? '' },
    { enabled: wanted, keepPrevious: true },
  ).data
  const hints = new Map([...personal, ...(commands.builtIn ?? [])].map(({ name, description }) => [name, description]))
  const offered = wantsCommand
    ? [...hints.keys()].sort((a, b) => Number(b === slash) - Number(a === slash))
    : wanted
      ? found
      : []
  // The files of an earlier query may still be showing, so they are filtered again here.
  const paths = offered?.filter((path) => path.toLowerCase().includes((query ?? '').toLowerCase())) ?? []
  const active = picked.query === query ? Math.min(picked.index, paths.length - 1) : 0
  const insert = (path = ''): void =>
    replace(from, caret, wantsCommand ? `/${path} ` : /[\s，。；：！？、]/.test(path) ? `@"${path}" ` : `@${path} `)

  function takeKey(event: KeyboardEvent): boolean {
    if (paths.length === 0 || event.nativeEvent.isComposing) return false
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (step) pick({ query: query ?? '', index: (active + step + paths.length) % paths.length })
    else if (event.key === 'Enter' || event.key === 'Tab') insert(paths[active])
    else if (event.key === 'Escape') dismiss(from)
    else return false
    event.preventDefault()
    return true
  }

  if (paths.length === 0) return { aria: {}, takeKey, list: null }
  const list = (
    <div
      id={id}
      role="listbox"
      aria-label={wantsCommand ? messages.commands : messages.files}
      className="max-h-60 overflow-y-auto border-t border-line p-1"
    >
      {paths.map((path, index) => (
        <div
          key={path}
          id={`${id}-${index}`}
          role="option"
          ref={(option) => {
            if (index === active) option?.scrollIntoView({ block: 'nearest' })
          }}
          aria-selected={index === active}
          onMouseDown={(event) => {
            event.preventDefault()
            insert(path)
          }}
          className="cursor-pointer truncate rounded-md px-2 py-0.5 font-mono text-code hover:bg-hover aria-selected:bg-accent-soft"
        >
          {wantsCommand ? `/${path}` : path}
          {wantsCommand && <span className="ml-3 font-sans text-muted">{hints.get(path)}</span>}
        </div>
      ))}
    </div>
  )
  return { aria: { 'aria-controls': id, 'aria-activedescendant': `${id}-${active}` }, takeKey, list }
}
