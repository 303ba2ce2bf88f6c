"""What all commands share: the console's encoding, interruptions and the progress bar."""

import os
import subprocess
import sys

import pytest

from semincl_core.bench.progress import progress_bar


def run_as_command(body, **environment):
    """Runs `semincl fit`, with this body in place of the command's own."""
    code = (
        "import signal, sys, types; from semincl_core.cli.main import main; "
        f"sys.modules['semincl_core.cli.fit'] = types.SimpleNamespace(main=lambda _: {body}); "
        "main()"
    )
    command = [sys.executable, "-c", code, "fit"]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_a_console_without_greek_letters_gets_their_codes():
    done = run_as_command("print('\\u03bb2 = 0')", PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stdout) == (0, "\\u03bb2 = 0\n")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interruption_prints_no_traceback(name):
    ctrl_c = "signal.signal(signal.SIGINT, signal.default_int_handler)"  # A shell may ignore it.
    done = run_as_command(f"({ctrl_c}, signal.raise_signal(signal.{name}))")
    assert (done.returncode, done.stderr.strip()) == (130, "Interrupted.")


def test_a_log_gets_progress_only_after_a_pause(capsys, monkeypatch):
    with progress_bar() as show:
        show("Reading", 0.5)
    assert capsys.readouterr().err == ""
    clock = iter(range(0, 1000, 11))
    monkeypatch.setattr("tqdm.std.time", lambda: next(clock))
    with progress_bar() as show:
        show("Reading", 0.5)
    assert "50%" in capsys.readouterr().err
