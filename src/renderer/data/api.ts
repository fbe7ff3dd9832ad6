import {
  keepPreviousData,
  type Query,
  QueryClient,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query'
import type { Bridge, ChannelName, Failure, InputOf, OutputOf } from '../../shared/api/index.ts'
import { DocketError } from '../../shared/errors.ts'
import { asFields, asText } from '../../shared/json.ts'
import { toastFailure } from '../ui/toast.ts'
import { coalesce } from './coalesce.ts'

declare global {
  interface Window {
    docket: Bridge
  }
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // Answers come from this machine and go stale only by a notice. Nothing is kept for views that have closed.
    queries: { networkMode: 'always', retry: false, staleTime: Infinity, gcTime: 1000 },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
})

export const invoke: Bridge['invoke'] = (name, input) =>
  window.docket.invoke(name, input).catch(({ code, message }: Failure) => {
    throw new DocketError(code, message)
  })

/** For a request with no place of its own to show a failure: it becomes a toast, and the answer is undefined. */
export async function attempt<Name extends ChannelName>(
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name> | undefined> {
  try {
    return await invoke(name, input)
  } catch (error) {
    toastFailure(error)
    return undefined
  }
}

interface ApiOptions<Output> {
  enabled?: boolean
  /** False if new events of the input's `sessionId` should never refresh the answer. */
  followEvents?: boolean
  /** Whether this answer is final, so that new events need not refresh it. */
  settled?: (answer: Output) => boolean
  /** Show the last answer while a new input loads. */
  keepPrevious?: boolean
}

/** An answer that stays fresh: it is asked again when its topic changes, or its `sessionId` records events. */
export function useApi<Name extends ChannelName>(
  name: Name,
  input: InputOf<Name>,
  { enabled, followEvents, settled, keepPrevious }: ApiOptions<OutputOf<Name>> = {},
): UseQueryResult<OutputOf<Name>> {
  return useQuery<OutputOf<Name>>({
    queryKey: [name, input],
    queryFn: () => invoke(name, input),
    enabled,
    meta: { followEvents, settled },
    placeholderData: keepPrevious ? (keepPreviousData as never) : undefined,
  })
}

/** A request that a person sets off, with its pending and failed states. */
export function useAction<Name extends ChannelName>(
  name: Name,
): UseMutationResult<OutputOf<Name>, Error, InputOf<Name>> {
  return useMutation({ mutationFn: (input: InputOf<Name>) => invoke(name, input) })
}

/** A failure is shown by the query that reads it later. */
export async function prefetch<Name extends ChannelName>(name: Name, input: InputOf<Name>): Promise<void> {
  await queryClient.query({ queryKey: [name, input], queryFn: () => invoke(name, input) }).catch(() => undefined)
}

const refreshers = new WeakMap<Query, () => void>()

function refresh(query: Query): void {
  const refresher =
    refreshers.get(query) ??
    coalesce(async () => {
      // An answer already on its way may predate the notice.
      if (query.state.fetchStatus === 'fetching') await query.promise?.catch(() => {})
      await queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true })
    })
  refreshers.set(query, refresher)
  refresher()
}

function followsEvents({ meta, state }: Query): boolean {
  const { followEvents = true, settled }: ApiOptions<unknown> = meta ?? {}
  return followEvents && !(state.data !== undefined && settled?.(state.data))
}

export function watchNotices(): void {
  window.docket.onNotice((notice) => {
    for (const query of queryClient.getQueryCache().getAll()) {
      const [name, input] = query.queryKey
      const stale =
        notice.type === 'changed'
          ? String(name).startsWith(`${notice.topic}.`)
          : notice.type === 'recorded' &&
            followsEvents(query) &&
            notice.sessionIds.includes(asText(asFields(input).sessionId) ?? '')
      if (stale) refresh(query)
    }
  })
}

export const onRecorded = (sessionId: string, handler: () => void): (() => void) =>
  window.docket.onNotice((notice) => {
    if (notice.type === 'recorded' && notice.sessionIds.includes(sessionId)) handler()
  })
