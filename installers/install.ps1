# Installs or upgrades MailMind for the current user, on Windows. It finds a Python, and run.py does the rest.
# Run it with: powershell -ExecutionPolicy Bypass -File installers\install.ps1

$run = Join-Path (Split-Path -Parent $PSScriptRoot) 'run.py'

# run.py ends with this status under the Microsoft Store's Python, which hides what it writes from Thunderbird.
$unsuitable = 3

foreach ($python in Get-Command py, python, python3 -All -CommandType Application -ErrorAction SilentlyContinue) {
    # This also passes over the Microsoft Store's placeholder, which is no Python.
    & $python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>$null
    if ($LASTEXITCODE -eq 0) {
        & $python $run install @args
        if ($LASTEXITCODE -ne $unsuitable) {
            exit $LASTEXITCODE
        }
    }
}
if (Get-Command uv -ErrorAction SilentlyContinue) {
    & uv run --no-project --python-preference only-managed --python '>=3.11' python $run install @args
    exit $LASTEXITCODE
}
[Console]::Error.WriteLine('This script needs Python 3.11 or later, and not that of the Microsoft Store. Install it ' +
    'with "winget install Python.Python.3.13 --scope user" or from python.org, then run this again. ' +
    'Or use mailmind-setup.exe, which needs no Python.')
exit 1
