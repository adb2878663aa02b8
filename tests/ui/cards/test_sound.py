"""When a review plays sounds, and what it says when it cannot."""

import io
import os
import shutil
import sys
import threading
import wave

import pytest

from tests.systems import IS_WINDOWS
from tests.ui.test_words import ESCAPE, reviewing, reviews
from tui.cards.prompts.prompt import Speech
from tui.core.settings import Settings
from tui.ui.sound import device, player, voices
from tui.ui.sound.player import Clip, Player

NOTE = """\
Q: First? ![](a.wav) ![[b.wav]]
A: One ![](c.wav) %%speak en: done%%
> [!hint] ![](h.wav)

Q: Second?
A: Two

Q: Third? ![](a.wav)
A: Three
"""


def recording(seconds):
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(int(16000 * seconds)))
    return data.getvalue()


@pytest.fixture
def played(desk, monkeypatch):
    """What each call would have played. An empty one only stops the last."""
    calls = []
    for name in "abch":
        desk.write(f"{name}.wav", name.encode())

    def play(self, sounds, is_asked_for=False):
        calls.append(sounds)

    monkeypatch.setattr(Player, "play", play)

    def last():
        names = []
        loader = threading.Thread(
            target=lambda: names.extend(
                each.text if isinstance(each, Speech) else each.load().decode()
                for each in calls[-1]
            )
        )
        loader.start()
        loader.join()
        return " ".join(names)

    return last


async def test_each_side_plays_its_own_sounds_when_it_is_shown(desk, played):
    async with reviewing(desk, NOTE) as (_, typist):
        assert played() == "a b"
        for key, sounds in [("r", "a b"), ("h", "h"), (" ", "c done"), ("r", "a b c done h")]:
            await typist.press(key)
            assert played() == sounds
        await typist.press("4")
        assert played() == ""


async def test_without_autoplay_only_the_key_plays(desk, played, monkeypatch):
    monkeypatch.setattr("tui.workspace.api.Api.settings", Settings(cards_autoplay=False))
    async with reviewing(desk, NOTE) as (_, typist):
        assert played() == ""
        await typist.press("r")
        assert played() == "a b"


async def test_a_long_sound_holds_no_key_and_stops_on_leaving(desk, monkeypatch):
    pytest.importorskip("miniaudio")
    monkeypatch.setattr(player, "BACKEND", "NULL")
    desk.write("a.wav", recording(300))
    async with reviewing(desk, NOTE) as (app, typist):
        playing = app.app.screen.listening.player
        assert playing.is_playing
        await typist.press("n")
        await app.until(lambda: not playing.is_playing)
        await typist.press("n")
        assert playing.is_playing
        await typist.press(ESCAPE)
        await app.until(lambda: not playing.is_playing)
        assert "sound" not in app.told


async def test_with_no_device_review_goes_on_and_says_so_once(desk, monkeypatch):
    desk.write("a.wav", recording(0))
    monkeypatch.setattr(player, "find_spec", lambda name: True)
    monkeypatch.setattr(player, "_run", lambda command, stop: device.NO_DEVICE)
    async with reviewing(desk, NOTE) as (app, typist):
        await app.sees("There is no sound device")
        await typist.type(" 4 4")
        await app.sees("Third?")
        assert "sound device" not in app.text and app.told.count("sound device") == 1
    assert reviews(desk) == [1, 1, 0]


def troubles(*sounds):
    said = []
    Player(said.append)._play_all(sounds, threading.Event())
    return said


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder on the PATH."""
    monkeypatch.setattr(player, "BACKEND", "NULL")
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


def test_what_cannot_be_decoded_goes_to_a_player_or_is_reported(programs):
    pytest.importorskip("miniaudio")
    opus, wav = Clip(".opus", lambda: b"OggS not ours"), Clip(".wav", lambda: recording(0.05))
    assert troubles(opus, wav) == ["this OPUS file is damaged, or needs mpv or ffplay to play it"]
    if IS_WINDOWS:
        (programs / "mpv.cmd").write_text(f'@echo %~6> "{programs}/got"')
    else:
        (programs / "mpv").write_text(f'#!/bin/sh\necho "$@" > "{programs}/got"')
        (programs / "mpv").chmod(0o755)
    assert troubles(opus) == []
    assert (programs / "got").read_text().endswith(f"{os.sep}sound.opus\n")


def test_a_missing_extra_or_voice_is_named(programs, monkeypatch):
    monkeypatch.setattr(player, "find_spec", lambda name: None)
    extra, voice = troubles(Clip(".mp3", bytes), Speech("hola", "es"))
    assert '".[sound]"' in extra and "no voice" in voice


@pytest.mark.skipif(sys.platform == "darwin" or not shutil.which("espeak-ng"), reason="no eSpeak")
def test_words_that_look_like_options_are_only_spoken(tmp_path, monkeypatch):
    sizes = []
    monkeypatch.setattr(Player, "_play", lambda self, file, stop: sizes.append(file.stat().st_size))
    said = troubles(Speech(f"-w {tmp_path}/x --help", "en_US"), Speech("x", "zz_ZZ"))
    assert said == ["espeak-ng has no voice for zz_ZZ"]
    assert sizes[0] > 10_000 and not list(tmp_path.iterdir())


def test_the_voice_is_one_for_the_language():
    say = "Albert   en_US    # Hi\nEddy (French (France)) fr_FR  # Salut\nThomas   fr_FR   # Salut"
    assert voices.voices_in(say, "say")["fr"] == "Thomas"
    espeak = (
        "Pty Language Age/Gender VoiceName File Other Languages\n"
        " 5  cmn    --/M  Chinese  sit/cmn   (zh-cmn 5)(zh 5)\n"
        " 5  yue    --/M  Cantonese  sit/yue   (zh-yue 5)(zh 8)\n"
    )
    assert voices.voices_in(espeak, "espeak-ng")["zh"] == "sit/cmn"
