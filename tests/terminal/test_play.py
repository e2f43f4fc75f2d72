"""`--play` in a real terminal: tmux, on a socket of the test's own."""

import fcntl
import os
import re
import shlex
import signal
import subprocess
import tempfile
import termios
import time

import pytest

FIELD = "111\n211\n311\n"


class Terminal:
    def __init__(self, tmux, socket, folder):
        self.command = [tmux, "-u", "-f", os.devnull, "-S", socket]
        self.folder = folder

    def tmux(self, *args):
        command = [*self.command, *map(str, args)]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def start(self, command, size):
        """Runs a command between two readings of the terminal's settings."""
        script = (
            f"stty -g > before; sh -c 'echo $$ > pid; exec \"$@\"' sh {command};"
            "status=$?; stty -g > after; echo status $status; read line"
        )
        where = ["-x", size[0], "-y", size[1], "-c", self.folder]
        self.tmux("new-session", "-d", *where, "sh", "-c", script)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def wait_for(self, pattern, *options):
        """Gives the screen's lines, once they match."""
        deadline = time.monotonic() + 30
        while not re.search(pattern, screen := self.tmux("capture-pane", "-p", *options), re.S):
            assert time.monotonic() < deadline, f"no {pattern!r} on:\n{screen}"
            time.sleep(0.02)
        return screen.rstrip().splitlines()

    def assert_restored(self, status):
        self.wait_for(f"status {status}\n")
        assert (
            self.tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag}") == "0 1 1\n"
        )
        assert (self.folder / "after").read_text() == (self.folder / "before").read_text()


@pytest.fixture
def play(program, binary, tmp_path):
    tmux = program("tmux")
    # A socket's path has to be short, which the test's own folder may not be.
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(tmux, f"{folder}/tmux", tmp_path)

        def start(args, field=FIELD, environment="NO_COLOR=1", size=(80, 24), how="--play"):
            (tmp_path / "field.txt").write_text(field)
            terminal.start(f"env {environment} {shlex.quote(str(binary))} {args} {how}", size)
            return terminal

        yield start
        terminal.tmux("kill-server")


def cells(lines):
    return [line[::2] for line in lines[2:5]]


def test_steps_forward_and_back_through_the_states_that_the_command_prints(play, gridspread):
    terminal = play("fire field.txt --at 1")
    for key, minute in [("x", 1), ("Right", 2), ("Right", 3), ("Left", 2), ("Home", 0)]:
        terminal.press(key)
        lines = terminal.wait_for(f"At {minute} minute.*paused.*quit")
        assert cells(lines) == gridspread("fire", "field.txt", "--at", minute).split()
    assert "\x1b" not in terminal.tmux("capture-pane", "-p", "-e")


def test_plays_to_the_end_from_standard_input_and_pauses(play):
    terminal = play("fire - < field.txt")
    terminal.wait_for("quit")
    terminal.press("+", "+", "+")
    terminal.wait_for("9 burned, 0 burning, 0 unburnt  .paused")
    terminal.press("-", "-", "-", "-", "-", "Space", "Space")
    terminal.wait_for("At 0 minutes.*paused")


@pytest.mark.parametrize(("setting", "code"), [("truecolor", "48;2;255;160;30"), ("", "48;5;214")])
def test_burning_cells_are_orange(play, setting, code):
    terminal = play("fire field.txt --at 0", environment=f"NO_COLOR= COLORTERM={setting}")
    assert code in "".join(terminal.wait_for("quit", "-e")[2:5])


def test_the_walker_moves_with_the_ticks(play):
    terminal = play("blast field.txt --fuse 3 --escape 0,1 --title Run --at 0", "B...\n###.\n")
    for tick, (row, col) in enumerate([(0, 1), (0, 2), (0, 3), (1, 3)]):
        lines = terminal.wait_for(f"^Run .*At {tick} tick.*paused.*3 ticks: right x2, down.*quit")
        board = [line.ljust(8) for line in lines[2:4]]
        assert "".join(board).count("W") == 1
        assert "W" in board[row][2 * col : 2 * col + 2]
        terminal.press("Right")


def test_no_escape_is_said(play):
    play("blast field.txt --fuse 3 --escape 0,1", "B..\n").wait_for(r"No escape from \(0, 1\)")


def test_outlooks_are_told_apart_without_colour(play, tmp_path):
    (tmp_path / "hazard.txt").write_text("inf 9 -1 9 9\n")
    terminal = play("cost field.txt --from 0,0 --ahead-of hazard.txt --at 0", "1 1 1 inf 1\n")
    assert terminal.wait_for("a any time  t too late  n no route.*quit")[2][::2] == "a1t#n"


def test_a_route_is_drawn_over_a_warning(play):
    job = "cost field.txt --speed m/s --from 0,0 --to 0,4 --at 0"
    lines = play(job, "11111\n").wait_for("Warning: field.txt has no cell size.*quit")
    assert lines[2][1::2] == "@~~~+"


def test_a_large_state_is_summarised_on_a_terminal_and_printed_to_a_pipe(play, gridspread):
    terminal = play("fire field.txt --at 1", ("1" * 200 + "\n") * 100, how="")
    terminal.wait_for("At minute 1: 19997 unburnt, 2 burning, 1 burned")
    assert len(gridspread("fire", "field.txt", "--at", 1).split()) == 100


def test_a_large_grid_fits_the_window_as_it_changes(play):
    field = ("1" * 200 + "\n") * 100
    terminal = play("fire field.txt --at 9", field, "NO_COLOR=", size=(100, 30))
    assert max(map(len, terminal.wait_for("each 2 × 2.*quit")[2:-2])) == 100
    terminal.tmux("resize-window", "-x", 90, "-y", 14)
    assert max(map(len, terminal.wait_for("each 5 × 5.*quit")[2:-2])) == 40


@pytest.mark.parametrize("key", ["q", "Escape", "C-c"])
def test_quitting_restores_the_terminal(play, key):
    terminal = play("fire field.txt")
    terminal.wait_for("quit")
    terminal.press(key)
    terminal.assert_restored(0)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_restores_the_terminal(play, tmp_path, name):
    terminal = play("fire field.txt")
    terminal.wait_for("quit")
    os.kill(int((tmp_path / "pid").read_text()), signal.Signals[name])
    terminal.assert_restored(128 + signal.Signals[name])


def test_is_refused_without_a_terminal(binary):
    done = subprocess.run(
        [binary, "fire", "-", "--play"], input=FIELD.encode(), capture_output=True
    )
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"needs a terminal" in done.stderr


@pytest.mark.parametrize("is_controlling", [True, False])
def test_ends_when_its_terminal_hangs_up(binary, tmp_path, is_controlling):
    """Only a controlling terminal sends a signal as it goes."""
    (tmp_path / "field.txt").write_text(FIELD)
    ours, theirs = os.openpty()
    control = (lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)) if is_controlling else None
    process = subprocess.Popen(
        [binary, "fire", tmp_path / "field.txt", "--at", "1", "--play"],
        env={"TERM": "xterm"},
        start_new_session=True,
        preexec_fn=control,
        **dict.fromkeys(["stdin", "stdout", "stderr"], theirs),
    )
    os.close(theirs)
    try:
        shown = b""
        while b"quit" not in shown:
            shown += os.read(ours, 4096)
        os.close(ours)
        assert process.wait(timeout=20) in (0, 1, -signal.SIGHUP)
    finally:
        process.kill()
