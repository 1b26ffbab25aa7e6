"""`monitor service`: what each system needs to keep the monitor running."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import click

from monitor.model import MonitorError, UsageError

TIMER_MINUTES = 5  # the default `min_interval`; a run with nothing due costs almost nothing
_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
# These change how sources are reached, though no config names them.
NETWORK_VARIABLES = (
    *_PROXIES, *map(str.lower, _PROXIES), "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR",
    "MONITOR_CHROMIUM", "PLAYWRIGHT_BROWSERS_PATH",
)  # fmt: skip
PROTECTED_FOLDERS = ("Documents", "Desktop", "Downloads", "Library/Mobile Documents")  # macOS keeps agents out of these


def _systemd(program: str, config: Path) -> tuple[str, str]:
    def quoted(word: str) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%") + '"'

    variables = config.with_name("monitor.env")
    unit = f"""\
[Unit]
Description=News and job monitor

[Service]
ExecStart={quoted(program)} --config {quoted(str(config).replace("$", "$$"))} run
EnvironmentFile=-{str(variables).replace("%", "%%")}
Restart=always
RestartSec=30

[Install]
WantedBy=default.target"""
    return unit, (
        "Save this as ~/.config/systemd/user/monitor.service, then run:\n"
        "  systemctl --user enable --now monitor\n"
        "  loginctl enable-linger    # to keep it running after you log out\n"
        f"It reads NAME=value lines from {variables}, if there is such a file."
    )


def _launchd(program: str, config: Path) -> tuple[str, str]:
    import plistlib

    log = str(Path.home() / "Library" / "Logs" / "monitor.log")
    agent = {
        "Label": "local.monitor",
        "ProgramArguments": [program, "--config", str(config), "run"],
        "RunAtLoad": True,
        "KeepAlive": True,
        "ThrottleInterval": 30,
        "StandardOutPath": log,
        "StandardErrorPath": log,
    }
    warnings = "".join(
        f"\nWarning: macOS does not let an agent read ~/{folder}, so it would restart for ever. First move {path}."
        for path in (program, config)
        for folder in PROTECTED_FOLDERS
        if Path(path).resolve().is_relative_to((Path.home() / folder).resolve())
    )
    return plistlib.dumps(agent, sort_keys=False).decode().rstrip(), (
        "Save this as ~/Library/LaunchAgents/local.monitor.plist, then run:\n"
        "  launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/local.monitor.plist" + warnings
    )


def _cron(program: str, config: Path) -> tuple[str, str]:
    # cron ends the command at a bare %, even inside quotes. A path's own backslash must not cancel the escape.
    command = shlex.join([program, "--config", str(config), "run", "--once"]).replace("\\%", "\\''%")
    line = f"*/{TIMER_MINUTES} * * * * " + command.replace("%", "\\%")
    return line, "Add this line with `crontab -e`. cron mails you whatever a run prints."


def _windows(program: str, config: Path) -> tuple[str, str]:
    def quoted(word: str) -> str:
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"  # PowerShell takes curly quotes for straight ones

    # A console program would open a window, and take the focus, at every run.
    program, log = str(Path(sys.executable).with_name("pythonw.exe")), config.with_name("monitor.log")
    for name in re.findall(r"(?=%([^%]+)%)", f"{program} {config}"):
        if name in os.environ:
            raise UsageError(f"Task Scheduler would expand %{name}% in the path, and has no way to escape it")
    arguments = f'-m monitor --config "{config}" run --once --log "{log}"'
    line = (
        "Register-ScheduledTask -TaskName monitor"
        f" -Action (New-ScheduledTaskAction -Execute {quoted(program)} -Argument {quoted(arguments)})"
        " -Trigger (New-ScheduledTaskTrigger -Once -At (Get-Date)"
        f" -RepetitionInterval (New-TimeSpan -Minutes {TIMER_MINUTES}))"
        " -Settings (New-ScheduledTaskSettingsSet -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries"
        " -StartWhenAvailable)"
    )
    return (
        line,
        f"Run this line in PowerShell to add the task to Task Scheduler. It opens no window, and writes to {log}.",
    )


SYSTEMS = {"systemd": _systemd, "launchd": _launchd, "cron": _cron, "windows": _windows}


def _this_system() -> str:
    unix = "systemd" if Path("/run/systemd/system").is_dir() else "cron"
    return {"darwin": "launchd", "win32": "windows"}.get(sys.platform, unix)


def _program() -> str:
    """A service has no useful PATH, so it needs the full path of the command that is running now."""
    found = shutil.which("monitor", path=Path(sys.executable).parent) or shutil.which("monitor")
    if Path(sys.argv[0]).stem == "monitor":
        found = shutil.which(sys.argv[0]) or found
    if not found:
        raise MonitorError("the monitor command is not on PATH; install the package first")
    return os.path.abspath(found)


@click.command()
@click.argument("system", required=False, type=click.Choice(list(SYSTEMS), case_sensitive=False))
@click.pass_obj
def service(config_path: Path | None, system: str | None) -> None:
    """Print what keeps the monitor running on this system.

    That is a systemd user unit, a launchd agent, a cron line, or for windows a Task Scheduler command.
    It goes to standard output, and how to install it to standard error. Nothing is installed.
    """
    from monitor.config import document, loading, locate
    from monitor.config.environment import VARIABLE
    from monitor.config.keys import within

    config, program = locate(config_path), _program()
    if re.search(r"[\x00-\x1f]", f"{config}{program}"):
        raise UsageError("a service cannot name a path that has a line break or another control character in it")
    data = loading.read(config, missing_ok=False)
    with within(config):  # parsed but not loaded: its variables may be set for the service alone
        needed = sorted(set(VARIABLE.findall(repr(document.parse(document.decode(data))))))
    definition, advice = SYSTEMS[system or _this_system()](program, config)
    click.echo(definition)
    click.echo(f"\n{advice}", err=True)
    if inherited := [name for name in NETWORK_VARIABLES if os.environ.get(name)]:
        click.echo(f"This shell sets {', '.join(inherited)}. Set the same for the service, if it needs them.", err=True)
    if needed:
        click.echo(f"A service does not see your shell's variables. Set these for it: {', '.join(needed)}", err=True)
