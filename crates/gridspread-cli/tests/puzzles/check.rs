//! `check`, on the example solutions and on programs that misbehave.

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::common::{Ran, Sandbox, assert_says, repository};

fn example(puzzle: &str, kind: &str, flags: &str) -> Ran {
    let program = repository(&format!("examples/{puzzle}/{puzzle}_{kind}.py"));
    let sandbox = Sandbox::new();
    sandbox
        .command(&format!("check {puzzle} {flags} --timeout 600 -- python3"))
        .arg(program)
        .output()
        .unwrap()
        .into()
}

fn script(sandbox: &Sandbox, flags: &str, script: &str) -> Ran {
    sandbox.command(&format!("check {flags} -- sh -c")).arg(script).output().unwrap().into()
}

fn failure(ran: &Ran) -> Value {
    assert_eq!(ran.status, Some(1), "{ran:?}");
    serde_json::from_str::<Value>(&ran.stdout).unwrap()["failure"].take()
}

#[test]
fn the_right_solutions_pass() {
    for puzzle in ["fire", "blast", "culture"] {
        assert_eq!(example(puzzle, "right", "").ok(), "Passed 100 cases.\n");
    }
}

#[test]
fn the_wrong_solutions_shrink_to_nine_cells() {
    for puzzle in ["fire", "blast", "culture"] {
        let failure = failure(&example(puzzle, "wrong", "--json"));
        assert_eq!(failure["verdict"], "wrong_answer");
        assert!(failure["cells"].as_u64().unwrap() <= 9, "{failure}");
        assert_ne!(failure["expected"], failure["output"]);
    }
}

#[test]
fn the_command_passes_its_own_check() {
    for puzzle in ["fire", "blast", "culture"] {
        let sandbox = Sandbox::new();
        let mut check = sandbox.command(&format!("check {puzzle} --cases 12 --seed 3 --"));
        Ran::from(check.args([env!("CARGO_BIN_EXE_gridspread"), puzzle, "-"]).output().unwrap())
            .ok();
    }
}

#[test]
fn each_way_to_fail_is_a_verdict() {
    for (flags, program, verdict) in [
        ("", "exit 3", "crash"),
        ("", "kill -SEGV $$", "crash"),
        ("--timeout 0.05", "sleep 60", "time_out"),
        ("--timeout 0.05", "yes >&2", "time_out"),
        ("", "yes", "too_much_output"),
        ("", "true", "wrong_answer"),
        ("", r"printf '\377\033[2J'", "wrong_answer"),
    ] {
        let ran = script(&Sandbox::new(), &format!("fire --json {flags}"), program);
        let failure = failure(&ran);
        assert_eq!(
            (&failure["verdict"], &failure["cells"]),
            (&verdict.into(), &1.into()),
            "{program}"
        );
        assert!(ran.stdout.len() < 1000 && !ran.stdout.contains("u001b"), "{}", ran.stdout);
    }
}

#[test]
fn a_report_shows_what_the_program_printed_as_it_is() {
    let ran = script(&Sandbox::new(), "blast", "echo '`$seed` -1'; echo oops >&2");
    assert_says(
        &ran.stdout,
        &["Input:\n  1\n  E\nExpected:\n  1\nYour output:\n  `$seed` -1\n", "error:\n  oops"],
    );
}

#[test]
fn a_program_that_forgets_to_start_afresh_is_caught() {
    let program = format!("{} culture - | sed 's/^#2 /#2 1/'", env!("CARGO_BIN_EXE_gridspread"));
    let failure = failure(&script(&Sandbox::new(), "culture --json", &program));
    assert_eq!((&failure["input"][0], &failure["cells"]), (&"2".into(), &2.into()));
}

/// Each `sleep` holds the named pipe open, so reading it ends only once all of them have.
const LEAVES_A_CHILD: &str = "exec 3> pipe; (sleep 600 &); echo started >&3";

fn with_pipe() -> Sandbox {
    let sandbox = Sandbox::new();
    assert!(Command::new("mkfifo").arg(sandbox.path("pipe")).status().unwrap().success());
    sandbox
}

#[test]
fn nothing_is_left_running_however_the_check_ends() {
    use std::io::{BufRead, BufReader};
    for signal in [None, Some("INT"), Some("TERM")] {
        let (sandbox, gridspread) = (with_pipe(), env!("CARGO_BIN_EXE_gridspread"));
        let then =
            if signal.is_some() { "sleep 600".into() } else { format!("{gridspread} blast -") };
        let mut check = sandbox.command("check blast --cases 1 --timeout 600 -- sh -c");
        check.arg(format!("{LEAVES_A_CHILD}; {then}")).stdout(Stdio::null()).stderr(Stdio::null());
        let mut check = check.spawn().unwrap();
        let mut lines = BufReader::new(std::fs::File::open(sandbox.path("pipe")).unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "started");
        if let Some(signal) = signal {
            Command::new("sh")
                .args(["-c", &format!("kill -{signal} {}", check.id())])
                .status()
                .unwrap();
        }
        assert_eq!(check.wait().unwrap().code(), Some(signal.map_or(0, |_| 130)));
        let (closed, hears) = std::sync::mpsc::channel();
        std::thread::spawn(move || closed.send(lines.count()));
        assert_eq!(hears.recv_timeout(Duration::from_secs(60)), Ok(0), "after {signal:?}");
    }
}

#[test]
fn there_is_no_shell_and_bad_usage_is_named() {
    let sandbox = Sandbox::new();
    let ran = Ran::from(sandbox.command("check fire --").arg("touch made").output().unwrap());
    assert_says(&ran.fails(1), &["cannot run touch made", "there is no shell"]);
    assert!(sandbox.files().is_empty());
    assert_says(&sandbox.run("check blast python3 sol.py").fails(2), &["put `--` before"]);
    for flag in ["--cases 0", "--timeout 0", "--timeout -1", "--timeout nan"] {
        assert_says(&sandbox.run(&format!("check fire {flag} -- true")).fails(2), &[&flag[..7]]);
    }
}
