import { z } from 'zod'
import { type ListedSession, NAME_LIMIT, type ProjectGroup } from '../listing.ts'
import { channel, id, sessionId } from './channel.ts'

/** How the person has arranged the page. What is left out follows the window's width. */
export const layoutShape = {
  sidebarWidth: z.number().positive().optional(),
  paneWidth: z.number().positive().optional(),
  pane: z.boolean().optional(),
  grouping: z.enum(['date', 'project']).optional(),
  /** Where the person was. `about` is the session that a page was opened for. Nothing that they typed is kept. */
  place: z.object({ page: id, about: id.optional(), sessionId: id.nullable(), tab: id }).optional(),
}
export type Layout = z.infer<z.ZodObject<typeof layoutShape>>

export const organiseChannels = {
  /** Newest first. Pass the last entry's `updatedAt` and `id` as `below` for the next page. */
  'sessions.shelf': channel<ListedSession[]>()({
    archived: z.boolean(),
    project: z.string().optional(),
    below: z.strictObject({ updatedAt: z.number(), id }).optional(),
    limit: z.int().min(1).max(500),
  }),
  /** Those that are running or waiting, archived or not. */
  'sessions.busy': channel<ListedSession[]>()({}),
  /** The projects with the latest activity. */
  'sessions.byProject': channel<ProjectGroup[]>()({ limit: z.int().min(1) }),
  /** The latest sessions that have each of these words in their title or their project's name. */
  'sessions.find': channel<ListedSession[]>()({ text: z.string().max(1000) }),
  'sessions.rename': channel()({ sessionId, title: z.string().trim().min(1).max(NAME_LIMIT) }),
  'sessions.archive': channel()({ sessionId, archived: z.boolean() }),
  /** The first drawing is on screen, or cannot be made without the features. */
  'page.ready': channel()({}),
  'layout.get': channel<Layout>()({}),
  'layout.set': channel()(layoutShape),
  /** A step of 0 goes back to the actual size. */
  'layout.zoom': channel()({ step: z.literal([-1, 0, 1]) }),
  /** Tells the native menus which commands apply. */
  'commands.context': channel()({
    session: z.boolean(),
    reviewable: z.boolean(),
    busy: z.boolean(),
    archived: z.boolean(),
    unarchived: z.boolean(),
  }),
}
