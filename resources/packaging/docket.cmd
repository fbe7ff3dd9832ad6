@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Docket.exe" "%~dp0..\resources\app.asar\bin\docket.js" %*
exit /b %errorlevel%
