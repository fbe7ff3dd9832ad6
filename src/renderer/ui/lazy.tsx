import { type ComponentType, type ReactNode, useEffect, useState } from 'react'
import { ErrorState, Loading } from './states.tsx'

type LazyView<Props> = ComponentType<Props> & { preload: () => Promise<unknown> }

/** A component whose code loads at first use. `React.lazy` would hold each first view back by 300 ms. */
export function lazyView<Props extends object>(load: () => Promise<ComponentType<Props>>): LazyView<Props> {
  let loaded: ComponentType<Props> | undefined
  const preload = async (): Promise<ComponentType<Props>> => (loaded ??= await load())
  function Lazy(props: Props): ReactNode {
    const [{ View, error }, setState] = useState<{ View?: ComponentType<Props>; error?: unknown }>({ View: loaded })
    useEffect(() => {
      if (View) return
      preload().then(
        (view) => setState({ View: view }),
        (failure: unknown) => setState({ error: failure }),
      )
    }, [View])
    if (error) return <ErrorState error={error} onRetry={() => location.reload()} />
    return View ? <View {...props} /> : <Loading />
  }
  return Object.assign(Lazy, { preload })
}
