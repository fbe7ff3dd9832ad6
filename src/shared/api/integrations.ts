export const integrationChannels = {}
