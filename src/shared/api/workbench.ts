export const workbenchChannels = {}
