import { defineMessages } from '../../shared/i18n.ts'

export const text = defineMessages({
  en: {
    signedOut:
      'You are not signed in to GitHub Copilot. Sign in with "copilot login" or "gh auth login", or use an endpoint of your own (Settings, or --base-url).',
    noSandbox: (cause: string) => `This machine cannot run the sandbox: ${cause} Fix that, or choose a mode that asks.`,
    noStart: (cause: string) => `The Copilot runtime did not start: ${cause}`,
  },
  zh: {
    signedOut:
      '你尚未登录 GitHub Copilot。请用“copilot login”或“gh auth login”登录，或使用自己的端点（“设置”或 --base-url）。',
    noSandbox: (cause) => `本机无法运行沙箱：${cause} 请先解决此问题，或选择会询问的模式。`,
    noStart: (cause) => `Copilot 运行时未能启动：${cause}`,
  },
})
