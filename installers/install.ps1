# Installs or upgrades MailMind for the current user, on Windows. It finds a Python, and run.py does the rest.
# Run it with: powershell -ExecutionPolicy Bypass -File installers\install.ps1

$run = Join-Path (Split-Path -Parent $PSScriptRoot) 'run.py'

foreach ($python in 'py', 'python', 'python3') {
    if (Get-Command $python -ErrorAction SilentlyContinue) {
        # This also passes over the Microsoft Store's placeholder, which is no Python.
        & $python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>$null
        if ($LASTEXITCODE -eq 0) {
            & $python $run install @args
            exit $LASTEXITCODE
        }
    }
}
if (Get-Command uv -ErrorAction SilentlyContinue) {
    & uv run --no-project --python '>=3.11' python $run install @args
    exit $LASTEXITCODE
}
[Console]::Error.WriteLine('MailMind needs Python 3.11 or later. Install it for your user alone, with ' +
    '"winget install Python.Python.3.13 --scope user" or from python.org. Then run this again.')
exit 1
