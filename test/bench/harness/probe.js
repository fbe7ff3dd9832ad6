// Runs in the page. It says when something reached the screen, by the clock that all processes share.
globalThis.probe = {
  inputAt: 0,

  /** The elements that match and are on screen. It is lazy, since measuring a skipped element has it laid out. */
  shown: (selector) =>
    document
      .querySelectorAll(selector)
      .values()
      .filter((element) => {
        const { top, bottom, height } = element.getBoundingClientRect()
        return height > 0 && bottom > 0 && top < innerHeight && element.checkVisibility({ visibilityProperty: true })
      }),

  /**
   * Resolves with the time at which the compositor presented the first frame in which `holds` was true. It is asked
   * after each layout, and a marker drawn in that same frame has the browser report the presentation (Element Timing).
   */
  async painted(holds) {
    const frame = () => new Promise(requestAnimationFrame)
    const afterLayout = (work) =>
      new Promise((resolve, reject) => {
        // The newest observer is called last, after a virtual list has placed its rows.
        const observer = new ResizeObserver(() => {
          observer.disconnect()
          Promise.try(work).then(resolve, reject)
        })
        observer.observe(document.documentElement, { box: 'border-box' })
      })
    for (;;) {
      await frame()
      const at = document.body && (await afterLayout(() => holds() && this.mark()))
      if (at) return at
    }
  },

  mark() {
    const marker = Object.assign(document.createElement('div'), { textContent: '.' })
    marker.style.cssText = 'position:fixed;left:0;top:0;contain:content;pointer-events:none'
    marker.setAttribute('elementtiming', 'probe')
    return new Promise((resolve) => {
      const observer = new PerformanceObserver((list) => {
        const entry = list.getEntries().find(({ element }) => element === marker)
        if (!entry) return
        observer.disconnect()
        marker.remove()
        resolve(performance.timeOrigin + entry.renderTime)
      })
      observer.observe({ type: 'element' })
      document.body.append(marker)
    })
  },

  /** The time between frames, for so long. */
  async frames(ms) {
    const times = [await new Promise(requestAnimationFrame)]
    while (times.at(-1) - times[0] < ms) times.push(await new Promise(requestAnimationFrame))
    return times.slice(1).map((time, index) => time - times[index])
  },
}

for (const type of ['pointerdown', 'keydown', 'beforeinput', 'drop'])
  addEventListener(type, ({ timeStamp }) => (probe.inputAt = performance.timeOrigin + timeStamp), true)
