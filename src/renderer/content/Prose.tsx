import { memo, type ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { attempt } from '../data/api.ts'
import { CodeBlock } from './CodeBlock.tsx'
import { messages } from './messages.ts'

function Link({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  const url = URL.parse(href ?? '')
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return children
  return (
    <a
      href={url.href}
      title={url.href}
      onAuxClick={(event) => event.preventDefault()}
      onClick={(event) => {
        event.preventDefault()
        void attempt('links.open', { url: url.href })
      }}
    >
      {children}
    </a>
  )
}

const COMPONENTS: Components = {
  a: Link,
  // Fetching an image would tell its server what the model put in the address.
  img: ({ src, alt }) => <Link href={src}>[{alt || messages.image}]</Link>,
  input: ({ checked }) => (
    <input type="checkbox" disabled checked={checked} aria-label={checked ? messages.done : messages.notDone} />
  ),
  pre: ({ node }) => {
    const code = node?.children[0]
    const text = code?.type === 'element' && code.children[0]?.type === 'text' ? code.children[0].value : ''
    return <CodeBlock language="" chunks={[text]} />
  },
}

const PLUGINS = [remarkGfm]
/** One line that starts with a letter and has nothing that Markdown could act on. */
const PLAIN_PARAGRAPH = /^\p{L}(?!.*www\.)(?!.*:\/\/)[^\n\r\\`*_~[<&|@]*\n*$/u

/** One block of Markdown. HTML in it is shown as text. */
export const Prose = memo(function Prose({ text }: { text: string }): ReactNode {
  if (PLAIN_PARAGRAPH.test(text)) return <p>{text.trimEnd()}</p>
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  )
})
