import os
import plistlib
import re
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

from monitor.cli.service import SYSTEMS, service
from monitor.model import UsageError


@pytest.fixture
def config(tmp_path):
    path = tmp_path / "Ann's 100% $HOME" / "config.toml"
    path.parent.mkdir()
    path.write_text('# ${IN_A_COMMENT}\n[[notify]]\nurl = "ntfy://${TOPIC}/$${PLAIN}"\n')
    return path


def printed(config, *system):
    return CliRunner().invoke(service, system, obj=config, catch_exceptions=False)


def test_a_systemd_unit_escapes_specifiers_and_variables(config):
    program, *arguments = shlex.split(re.search("ExecStart=(.*)", printed(config, "systemd").stdout)[1])
    assert os.access(program, os.X_OK)
    assert arguments == ["--config", str(config).replace("%", "%%").replace("$", "$$"), "run"]


def test_a_launchd_agent_is_a_property_list(config):
    agent = plistlib.loads(printed(config, "launchd").stdout.encode())
    assert agent["ProgramArguments"][1:] == ["--config", str(config), "run"]


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_a_cron_line_gives_the_shell_the_right_words(config):
    command = printed(config, "cron").stdout.split(" ", 5)[5]
    assert not re.search(r"(?<!\\)%", command)
    words = subprocess.check_output(["sh", "-c", "printf '%s\\n' " + command.replace("\\%", "%")], text=True)
    assert words.splitlines()[1:] == ["--config", str(config), "run", "--once"]


def test_a_scheduled_task_opens_no_window_keeps_a_log_and_is_quoted_for_powershell(config):
    quoted, log = (str(path).replace("'", "''") for path in (config, config.with_name("monitor.log")))
    arguments = f'-m monitor --config "{quoted}" run --once --log "{log}"'
    assert f"pythonw.exe' -Argument '{arguments}')" in printed(config, "windows").stdout


def test_a_run_with_no_console_writes_its_errors_to_the_log(app):
    app.text = "pace = 1x"
    app.write()
    without_console = "import sys; sys.stdout = sys.stderr = None; from monitor.cli import main; main()"
    command = ["--config", app.config, "run", "--once", "--log", app.folder / "log"]
    assert subprocess.run([sys.executable, "-c", without_console, *command], check=False).returncode == 2
    assert "config.toml" in (app.folder / "log").read_text("utf-8")


def test_a_launchd_agent_in_a_protected_folder_gets_a_warning(config, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "Warning" not in printed(config, "launchd").stderr
    moved = config.parent.rename(tmp_path / "Documents") / config.name
    assert "read ~/Documents" in printed(moved, "launchd").stderr


def test_the_shells_proxy_is_named_without_its_password(config, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://me:hunter22@127.0.0.1:3128")
    result = printed(config, "systemd")
    assert "HTTPS_PROXY" in result.stderr
    assert "hunter22" not in result.output


def test_a_path_that_task_scheduler_would_expand_is_refused(tmp_path):
    (config := tmp_path / "%PATH%.toml").touch()
    with pytest.raises(UsageError, match="%PATH%"):
        printed(config, "windows")


def test_the_default_suits_this_system_and_names_the_variables_to_set(config):
    result = printed(config)
    assert result.stdout in [printed(config, system).stdout for system in SYSTEMS]
    assert result.stderr.endswith("for it: TOPIC\n")
