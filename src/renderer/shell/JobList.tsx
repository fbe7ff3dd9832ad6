import type { ReactNode } from 'react'
import { attempt, useApi } from '../data/api.ts'
import { Button } from '../ui/Button.tsx'
import { common } from '../ui/messages.ts'

/** Long work, such as imports and exports, with its progress. */
export function JobList(): ReactNode {
  return useApi('jobs.list', {}).data?.map(({ id, label, progress }) => (
    <div key={id} className="mx-3 mt-2 flex flex-col gap-1.5 rounded-lg border border-line bg-page p-2 pl-2.5">
      <div className="flex items-center justify-between gap-2">
        <span title={label} className="truncate text-xs">
          {label}
        </span>
        <Button size="small" variant="quiet" onClick={() => void attempt('jobs.cancel', { id })}>
          {common.cancel}
        </Button>
      </div>
      <progress
        aria-label={label}
        value={progress ?? undefined}
        className="h-1 w-full overflow-hidden rounded-full [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
      />
    </div>
  ))
}
