import type { ElectronApplication } from '@playwright/test'
import { nativeDialog, xdotool } from './window.ts'

/** Notes what each native message box says, and still shows it. Returns a function that reads the notes. */
export async function watchDialogs(app: ElectronApplication) {
  await app.evaluate(({ dialog }) => {
    const show = dialog.showMessageBox.bind(dialog)
    globalThis.dialogsShown = []
    dialog.showMessageBox = (...args) => {
      const { message, detail, buttons } = args.at(-1)
      globalThis.dialogsShown.push({ message, detail, buttons })
      return show(...args)
    }
  })
  return () => app.evaluate(() => globalThis.dialogsShown)
}

export async function dialogSize(title: string) {
  const [, width, height] = /(\d+)x(\d+)/.exec(await xdotool('getwindowgeometry', await nativeDialog(title)))
  return { width: Number(width), height: Number(height) }
}
