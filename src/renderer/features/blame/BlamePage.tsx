import type { ReactNode } from 'react'
import { commandLabels } from '../../../shared/commands.ts'
import { revealHidden } from '../../../shared/text.ts'
import { projectOptions } from '../../components/session/filter-options.ts'
import { attempt, useApi } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { Select, TextField } from '../../ui/fields.tsx'
import { PageHeader } from '../../ui/Page.tsx'
import { Empty, Pending } from '../../ui/states.tsx'
import { RangeView } from './Commits.tsx'
import { FileView } from './FileView.tsx'
import { messages } from './messages.ts'
import { openBlame, useQuestion } from './question.ts'

function Files({ folder, typed }: { folder: string; typed: string }): ReactNode {
  const query = useApi('blame.files', { folder, typed }, { keepPrevious: true })
  if (!query.data) return <Pending query={query} />
  if (query.data.length === 0) return <p className="px-6 py-3 text-muted">{messages.noFiles}</p>
  return (
    <>
      <p className="px-6 pt-3 text-muted">{messages.pickFile}</p>
      <ul aria-label={messages.files} className="min-h-0 overflow-y-auto px-4 py-2">
        {query.data.map((path) => (
          <li key={path}>
            <button
              type="button"
              onClick={() => openBlame(path, folder)}
              className="block w-full truncate rounded-md px-2 py-1 text-left font-mono text-code hover:bg-hover"
            >
              {revealHidden(path)}
            </button>
          </li>
        ))}
      </ul>
    </>
  )
}

function Answer({ folder, query }: { folder?: string; query: string }): ReactNode {
  const answer = useApi('blame.find', { folder, query })
  if (!answer.data) return <Pending query={answer} />
  return 'file' in answer.data ? <FileView blame={answer.data} /> : <RangeView range={answer.data} />
}

async function chooseFile(): Promise<void> {
  const file = await attempt('blame.pick', {})
  if (file) openBlame(file)
}

export function BlamePage(): ReactNode {
  const { folder: chosen, typed, query } = useQuestion()
  const projects = useApi('blame.projects', {})
  if (!projects.data) return <Pending query={projects} />
  const folder = chosen ?? projects.data[0]
  const folders = [...new Set([...projects.data, chosen ?? []].flat())]
  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <form
        className="flex flex-wrap items-center gap-2 border-b border-line px-6 pb-3"
        onSubmit={(event) => {
          event.preventDefault()
          openBlame(typed.trim(), folder)
        }}
      >
        <PageHeader
          title={commandLabels.blame}
          intro={messages.intro}
          actions={<Button onClick={() => void chooseFile()}>{messages.choose}</Button>}
        />
        {folder && (
          <Select
            hideLabel
            label={messages.repository}
            className="max-w-1/3"
            value={folder}
            options={projectOptions(folders)}
            onChange={(value) => openBlame('', value)}
          />
        )}
        <TextField
          hideLabel
          label={messages.query}
          placeholder={messages.queryHint}
          className="flex-1"
          maxLength={4096}
          value={typed}
          onChange={(value) => useQuestion.setState({ typed: value, query: '' })}
          after={<Button type="submit">{messages.show}</Button>}
        />
      </form>
      {query ? (
        <Answer key={`${folder} ${query}`} folder={folder} query={query} />
      ) : folder ? (
        <Files folder={folder} typed={typed.trim()} />
      ) : (
        <Empty title={messages.none} hint={messages.noneHint} />
      )}
    </div>
  )
}
