export const importTables = ''
