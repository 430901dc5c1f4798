@echo off
rem Starts Backhaul. JAVA_HOME chooses the JVM, and JAVA_OPTS adds to or overrides its options.
setlocal DisableDelayedExpansion

for %%F in ("%~dp0..") do set "BACKHAUL_ROOT=%%~fF"
for %%F in ("%BACKHAUL_ROOT%\lib\backhaul-app-*.jar") do set "BACKHAUL_JAR=%%~fF"

set "BACKHAUL_JAVA="
if defined JAVA_HOME set "BACKHAUL_JAVA=%JAVA_HOME:"=%\bin\java.exe"
if not defined JAVA_HOME for %%F in (java.exe) do set "BACKHAUL_JAVA=%%~$PATH:F"
if exist "%BACKHAUL_JAVA%" goto run
echo Backhaul needs Java 17 or later. Put java on the PATH, or set JAVA_HOME. 1>&2
exit /b 2

:run
"%BACKHAUL_JAVA%" -Djdk.nio.maxCachedBufferSize=262144 -XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError ^
  -Dfile.encoding=UTF-8 --enable-native-access=ALL-UNNAMED ^
  --add-opens=java.base/java.nio=ALL-UNNAMED %JAVA_OPTS% ^
  "-Dbackhaul.root=%BACKHAUL_ROOT%" -jar "%BACKHAUL_JAR%" %*
exit /b %ERRORLEVEL%
