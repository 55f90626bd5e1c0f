import logging
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.refusal import Refusal
from bot.settings import load_settings
from bot.settings.hours import Calendar
from bot.settings.secrets import kept_secret
from bot.texts import catalogue


def settings_from(folder, text, encoding="utf-8"):
    (folder / "kefu.toml").write_text(text, encoding=encoding)
    return load_settings(folder)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("colour = 'red'", "colour: unknown key"),
        ("[desk]\nauto_asign = true", "desk.auto_asign: unknown key"),
        ("[limits]\nmessage_chars = 'many'", "limits.message_chars"),
        ("timezone = 'Mars/Olympus'", "timezone"),
        ("allowed_origins = ['shop.example']", "'shop.example' is not an origin"),
        ("[[desk.hours]]\nstart = '25:00'\nend = '9:00'", "desk.hours.0.start"),
        ("language = ", "is not TOML"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, named):
    with pytest.raises(Refusal, match=named):
        settings_from(tmp_path, text)


@pytest.mark.parametrize(
    ("name", "value", "named"),
    [
        ("KEFU_LLM__MODLE", "x", "llm.modle: unknown key"),
        ("KEFU_ALLOWED_ORIGINS", "https://a.example", "allowed_origins"),
    ],
)
def test_a_wrong_variable_is_named(tmp_path, monkeypatch, name, value, named):
    monkeypatch.setenv(name, value)
    with pytest.raises(Refusal, match=named):
        load_settings(tmp_path)


def test_an_unknown_variable_is_named_in_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("KEFU_DATABSE_URL", "x")
    with caplog.at_level(logging.WARNING):
        load_settings(tmp_path)
    assert "KEFU_DATABSE_URL is not a setting" in caplog.text


def test_a_settings_file_in_the_working_folder_is_pointed_to_its_place(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    assert settings_from(tmp_path, "language = 'en'").language == "en"
    assert not caplog.text
    assert load_settings(tmp_path / "kefu-data").language == "zh"
    assert f"{tmp_path}/kefu.toml is ignored" in caplog.text and f"{tmp_path}/kefu-data/kefu.toml" in caplog.text


def test_the_environment_overrides_one_key_of_a_group_saved_by_notepad(tmp_path, monkeypatch):
    monkeypatch.setenv("KEFU_LIMITS__RATE_ENABLED", "false")
    limits = settings_from(tmp_path, "[limits]\r\nmessage_chars = 9\r\nrate_enabled = true", "utf-8-sig").limits
    assert (limits.message_chars, limits.rate_enabled) == (9, False)


@pytest.mark.parametrize(
    ("moment", "expected"),
    [
        ("2026-01-02 21:59", False),
        ("2026-01-02 22:00", True),
        ("2026-01-03 05:59", True),
        ("2026-01-03 06:00", False),
        ("2026-01-02 03:00", False),
        ("2026-01-03 23:00", False),
        ("2026-01-04 23:59", True),
        ("2026-01-05 00:00", False),
    ],
)
def test_business_hours_may_cross_midnight(tmp_path, moment, expected):
    friday_night = "[[desk.hours]]\ndays = ['Friday']\nstart = '22:00'\nend = '6：00'\n"
    sunday = "[[desk.hours]]\ndays = ['sun']\nstart = 09:00:00\nend = '24:00'\n"
    desk, zone = settings_from(tmp_path, friday_night + sunday).desk, ZoneInfo("Asia/Shanghai")
    assert Calendar(desk, zone).is_open(datetime.fromisoformat(moment).replace(tzinfo=zone).timestamp()) is expected


def test_a_secret_is_made_once_and_kept_private(tmp_path):
    assert kept_secret(tmp_path, "one") == kept_secret(tmp_path, "one") != kept_secret(tmp_path, "two")
    assert (tmp_path / "secrets/one").stat().st_mode & 0o077 == 0


def test_both_catalogues_have_the_same_keys():
    assert catalogue("zh").keys() == catalogue("en").keys()
