import { format } from 'money-format'
import { routes } from 'route-table'
import { parse } from 'tiny-parse'

export const orders = routes({
  'GET /orders': (request, store) =>
    store
      .find(parse(request.query, { nested: process.env.PARSE_NESTED_KEYS === 'true' }))
      .map((order) => ({ ...order, total: format(order.cents, order.currency) })),
})
