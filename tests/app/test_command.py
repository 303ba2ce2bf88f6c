import os
import subprocess
import sys
import tomllib

import pytest

from semincl_core.cli.app import app_script
from semincl_core.cli.main import main


def test_the_app_listens_on_loopback_and_sends_no_statistics():
    config = tomllib.loads((app_script().parent / ".streamlit" / "config.toml").read_text("utf-8"))
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False


def test_an_unknown_command_is_named(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["semincl", "swep"])
    with pytest.raises(SystemExit, match="unknown command 'swep'"):
        main()


def test_the_users_configuration_beats_ours_and_the_environment_beats_both(tmp_path):
    files = {
        "home": '[server]\nmaxUploadSize = 5\n[theme]\nprimaryColor = "#112233"',
        "project": '[runner]\npostScriptGC = true\n[client]\ntoolbarMode = "minimal"',
    }
    for folder, text in files.items():
        (tmp_path / folder / ".streamlit").mkdir(parents=True)
        (tmp_path / folder / ".streamlit" / "config.toml").write_text(text)
    expected = {
        "server.maxUploadSize": "5",
        "theme.dark.primaryColor": "#112233",
        "runner.postScriptGC": "True",
        "client.toolbarMode": "developer",
        "server.address": "127.0.0.1",
    }
    report_instead_of_serving = (
        "import streamlit as st, streamlit.web.bootstrap as b, semincl_core.cli.main as m;"
        f"b.run_asgi_app = lambda *_: print(*map(st.get_option, {list(expected)})); m.main()"
    )
    home = str(tmp_path / "home")
    variables = {"HOME": home, "USERPROFILE": home, "STREAMLIT_CLIENT_TOOLBAR_MODE": "developer"}
    printed = subprocess.check_output(
        [sys.executable, "-c", report_instead_of_serving],
        cwd=tmp_path / "project",
        env=os.environ | variables,
        text=True,
    )
    assert printed.split() == list(expected.values())
