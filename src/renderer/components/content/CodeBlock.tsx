import { memo, type ReactNode, useEffect, useRef, useState } from 'react'
import type { Code } from '../../ui/markdown-blocks.ts'
import { CopyButton } from '../CopyButton.tsx'
import { Coloured } from './Coloured.tsx'
import { highlight, type Token } from './highlight.ts'

const Chunk = memo(function Chunk({ code, language }: { code: string; language: string }): ReactNode {
  const [coloured, setColoured] = useState<{ code: string; tokens: Token[] | null }>()
  const ref = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (!language || !ref.current) return undefined
    // Highlighting is slow, so it waits until the block is in view.
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return
      observer.disconnect()
      void highlight(code, language).then((tokens) => setColoured({ code, tokens }))
    })
    observer.observe(ref.current)
    return () => observer.disconnect()
  }, [code, language])
  const tokens = coloured?.code === code ? coloured.tokens : null
  return (
    // CSS containment keeps the browser from painting this chunk again while later lines stream in.
    <div ref={ref} className="contain-content">
      <Coloured tokens={tokens} plain={code} />
    </div>
  )
})

const Chunks = memo(function Chunks({ chunks, language }: Code): ReactNode {
  return (
    <div>
      {chunks.map((code, index) => (
        <Chunk key={index} code={code} language={language} />
      ))}
    </div>
  )
})

/** `tail` is the part that is still streaming; it is coloured once it settles. */
export function CodeBlock({ language, chunks, tail = '' }: Code & { tail?: string }): ReactNode {
  return (
    <div className="code-block relative rounded-lg border border-line bg-panel">
      <CopyButton className="absolute top-1 right-1" text={() => chunks.join('') + tail} />
      <div className="terminal min-h-9 py-2 pr-9 pl-3">
        <Chunks chunks={chunks} language={language} />
        <div>{tail}</div>
      </div>
    </div>
  )
}
