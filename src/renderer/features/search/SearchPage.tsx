import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { create } from 'zustand'
import { filterWords } from '../../components/filters/messages.ts'
import { openSession, useNavigation } from '../../data/navigation.ts'
import { Button } from '../../ui/Button.tsx'
import { isSendKey, TextField } from '../../ui/fields.tsx'
import { dotted } from '../../ui/format.ts'
import { common } from '../../ui/messages.ts'
import { PageHeader } from '../../ui/Page.tsx'
import { rove } from '../../ui/roving.ts'
import { Empty, ErrorState, Loading } from '../../ui/states.tsx'
import { HitList, openHit } from './HitList.tsx'
import { useHits } from './hits.ts'
import { messages } from './messages.ts'
import { type Filters, questionOf, SearchFilters } from './SearchFilters.tsx'

const QUERY_LIMIT = 10_000

/** The query is kept when the page closes, so that coming back from a hit shows the same results. */
const useLastQuery = create(() => '')

function Results({
  hits: { answer, showMore, retry },
  onClear,
}: {
  hits: ReturnType<typeof useHits>
  onClear?: () => void
}): ReactNode {
  if (!answer) return <Loading />
  if (!answer.hits) return <ErrorState error={answer.error} onRetry={retry} />
  if (!answer.question.text.trim()) return <Empty title={messages.start} hint={messages.startHint} />
  if (answer.hits.length === 0) {
    return (
      <Empty title={messages.nothing} hint={answer.complete ? messages.nothingHint : messages.indexing}>
        {onClear && <Button onClick={onClear}>{filterWords.clear}</Button>}
      </Empty>
    )
  }
  return (
    <div className="column max-w-5xl pb-6">
      <HitList hits={answer.hits} />
      {answer.next && (
        <Button data-hit className="mt-3" onClick={showMore}>
          {common.more}
        </Button>
      )}
    </div>
  )
}

export function SearchPage(): ReactNode {
  const params = useNavigation((now) => now.params)
  const [opened, setOpened] = useState(params)
  const [text, setText] = useState(() => params.query ?? useLastQuery.getState())
  const [filters, setFilters] = useState<Filters>({ sessionId: params.sessionId })
  if (opened !== params) {
    setOpened(params)
    setText(params.query ?? text)
    setFilters({ ...filters, sessionId: params.sessionId })
  }
  const question = useMemo(() => questionOf(text.slice(0, QUERY_LIMIT), filters), [text, filters])
  const hits = useHits(question)
  const input = useRef<HTMLInputElement>(null)
  const { answer } = hits
  const origin = params.sessionId

  useEffect(() => useLastQuery.setState(text, true), [text])
  useEffect(() => {
    // Only a remembered query is selected for replacing; one that was just typed in the palette is not.
    if (!(params.query && document.activeElement instanceof HTMLInputElement)) input.current?.focus()
    if (params.query === undefined) input.current?.select()
  }, [params])

  function onKeyDown(event: KeyboardEvent): void {
    const first = answer?.question === question ? answer.hits?.[0] : undefined
    if (event.nativeEvent.isComposing || event.target instanceof HTMLSelectElement) return
    if (event.key === 'Escape' && origin) openSession(origin)
    else if (event.key.startsWith('Arrow')) rove(event, 'input, [data-hit]', 'column')
    else if (event.target === input.current && isSendKey(event) && first) openHit(first)
  }

  const count = answer?.hits?.length ? messages.count(answer.hits.length, Boolean(answer.next)) : undefined
  const isFiltered = Object.values(filters).some((value) => value && value !== 'all')
  return (
    <div role="presentation" className="flex min-h-0 flex-1 flex-col" onKeyDown={onKeyDown}>
      <search className="column max-w-5xl flex shrink-0 flex-col gap-2.5 pb-2">
        <PageHeader
          title={messages.title}
          actions={origin && <Button onClick={() => openSession(origin)}>{messages.backToSession}</Button>}
        />
        <TextField
          ref={input}
          type="search"
          hideLabel
          label={messages.placeholder}
          placeholder={messages.placeholder}
          value={text}
          onChange={setText}
        />
        <div className="flex flex-wrap items-center gap-2">
          <SearchFilters origin={origin} filters={filters} onChange={setFilters} />
          <output className="ml-auto text-xs text-muted">
            {dotted(count, count && !answer?.complete && messages.indexing)}
          </output>
        </div>
      </search>
      <div key={answer?.question.text} className="flex min-h-0 flex-1 flex-col overflow-y-auto">
        <Results hits={hits} onClear={isFiltered ? () => setFilters({}) : undefined} />
      </div>
    </div>
  )
}
