import type { Page, PageRequest } from '../../shared/views.ts'
import type { Connection } from './connection.ts'
import { eventKey, LAST_SEQ } from './keys.ts'

/** Each list runs away from the page's pivot, and has one row more than was asked for if there is one. */
export const pageOf = <Row>({ before, after }: PageRequest, earlier: Row[], later: Row[]): Page<Row> => ({
  items: [...earlier.slice(0, before).reverse(), ...later.slice(0, after)],
  hasBefore: earlier.length > before,
  hasAfter: later.length > after,
})

/**
 * A page of `select`, which must end in a WHERE clause and have an event key named `key`.
 * It seeks by key, so its cost does not depend on where in a session it lies. With `asOf`, the list ends there.
 */
export function readPage<Row>(
  db: Connection,
  session: number,
  request: PageRequest & { asOf?: number },
  select: string,
  ...values: unknown[]
): Page<Row> {
  const end = eventKey(session, (request.asOf ?? LAST_SEQ) + 1)
  const pivot = Math.min(end, eventKey(session, request.seq ?? LAST_SEQ))
  const earlier = db.all<Row>(
    `${select} AND key > ? AND key < ? ORDER BY key DESC LIMIT ?`,
    ...values,
    eventKey(session, 0),
    pivot,
    request.before + 1,
  )
  const later = db.all<Row>(
    `${select} AND key >= ? AND key < ? ORDER BY key LIMIT ?`,
    ...values,
    pivot,
    end,
    request.after + 1,
  )
  return pageOf(request, earlier, later)
}
