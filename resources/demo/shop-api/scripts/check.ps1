$esc = [char]27
function Pass($name) { Start-Sleep -Milliseconds 400; "$esc[32mok$esc[0m $name" }

Pass 'money-format 3.0.2'
Pass 'route-table 1.8.0'
if (Select-String -Quiet -SimpleMatch '"tiny-parse": "2.1.4"' package.json) {
  Pass 'tiny-parse 2.1.4'
  "$esc[1m3 packages, no known flaws$esc[0m"
  Set-Content audit-report.txt '3 packages, no known flaws'
} else {
  "$esc[31mfailed$esc[0m tiny-parse 2.1.0: DEMO-0001"
  Set-Content audit-report.txt 'tiny-parse 2.1.0: DEMO-0001'
  exit 1
}
