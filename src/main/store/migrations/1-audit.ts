export const auditTables = ''
