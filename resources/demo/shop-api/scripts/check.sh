#!/bin/sh
pass() { sleep 0.4; printf '\033[32m✓\033[0m %s\n' "$1"; }

pass 'money-format 3.0.2'
pass 'route-table 1.8.0'
if grep -q '"tiny-parse": "2.1.4"' package.json; then
  pass 'tiny-parse 2.1.4'
  printf '\033[1m3 packages, no known flaws\033[0m\n'
  echo '3 packages, no known flaws' > audit-report.txt
else
  printf '\033[31m✗\033[0m tiny-parse 2.1.0: DEMO-0001\n'
  echo 'tiny-parse 2.1.0: DEMO-0001' > audit-report.txt
  exit 1
fi
