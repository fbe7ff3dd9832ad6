import { type ReactNode, useEffect, useState } from 'react'
import type { FileBlame } from '../../../shared/api/blame.ts'
import { clip, revealHidden } from '../../../shared/text.ts'
import { Coloured } from '../../components/content/Coloured.tsx'
import { highlightLines, type Token } from '../../components/content/highlight.ts'

const LONGEST_LINE = 2000
/** Lines are coloured a block at a time as they come into view, so that a long file costs no more than a short one. */
const BLOCK_LINES = 200
/** A block is read with this many lines above it, in which a comment or a string may have begun. */
const LEAD_LINES = 100

const blocks = new WeakMap<FileBlame['lines'], Promise<Token[][] | null>[]>()

const shown = ({ text }: { text: string }): string => revealHidden(clip(text, LONGEST_LINE))

async function colour({ lines, file }: FileBlame, at: number): Promise<Token[] | undefined> {
  const block = Math.floor(at / BLOCK_LINES)
  const from = Math.max(0, block * BLOCK_LINES - LEAD_LINES)
  const known = blocks.get(lines) ?? []
  blocks.set(lines, known)
  known[block] ??= highlightLines(lines.slice(from, (block + 1) * BLOCK_LINES).map(shown), file)
  return (await known[block])?.[at - from]
}

export function Code({ blame, at }: { blame: FileBlame; at: number }): ReactNode {
  const line = blame.lines[at]!
  const [coloured, setColoured] = useState<{ text: string; tokens?: Token[] }>()
  useEffect(() => {
    void colour(blame, at).then((tokens) => setColoured({ text: line.text, tokens }))
  }, [blame, at, line])
  const tokens = coloured?.text === line.text ? coloured.tokens : undefined
  return (
    <span className="min-w-0 font-mono wrap-anywhere whitespace-pre-wrap [tab-size:4]">
      <Coloured tokens={tokens} plain={shown(line)} />
    </span>
  )
}
