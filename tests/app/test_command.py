import sys
import tomllib

import pytest

from semincl_core.cli.main import app_script, main


def test_the_app_listens_on_loopback_and_sends_no_statistics():
    config = tomllib.loads((app_script().parent / ".streamlit" / "config.toml").read_text("utf-8"))
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False


def test_an_unknown_command_is_named(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["semincl", "swep"])
    with pytest.raises(SystemExit, match="unknown command 'swep'"):
        main()
