//! The command as a process: exit status, pipes, signals and files that cannot be written.

use std::io::Read;
use std::process::Stdio;

use crate::common::{Ran, Sandbox, assert_says};
use crate::with_grid;

fn large_field(size: usize) -> Sandbox {
    Sandbox::with(&[("grid.txt", &format!("{}\n", "7".repeat(size)).repeat(size))])
}

#[test]
fn bad_usage_is_2_and_bad_input_is_1() {
    let sandbox = with_grid("1");
    for line in
        ["", "burn grid.txt", "fire", "fire grid.txt --at soon", "fire grid.txt --steps --json"]
    {
        sandbox.run(line).fails(2);
    }
    assert_says(&sandbox.run("fire missing.txt").fails(1), &["missing.txt"]);
    assert_says(&sandbox.run("fire grid.txt --play").fails(2), &["terminal"]);
}

#[test]
fn outputs_are_checked_before_the_input_is_read() {
    let sandbox = with_grid("not a field");
    assert_says(&sandbox.run("fire grid.txt -o out.jpg").fails(2), &["out.jpg", ".tif", ".png"]);
    assert_says(&sandbox.run("fire grid.txt --nearest out.png").fails(2), &["`--nearest`"]);
    assert_says(&sandbox.run("fire grid.txt -o nowhere/out.tif").fails(1), &["no folder nowhere"]);
    assert_says(
        &sandbox.run("fire grid.txt -o a.tif --nearest ./a.tif").fails(2),
        &["two outputs"],
    );
    assert_eq!(sandbox.files(), ["grid.txt"]);
}

#[test]
fn no_input_is_ever_overwritten() {
    let sandbox = Sandbox::with(&[("grid.csv", "1,1\n"), ("other.csv", "row,col\n0,0\n")]);
    let mut lines = vec!["fire grid.csv -o ./grid.csv".to_owned()];
    for flag in ["from", "to", "barriers", "reclass", "weights", "walk tobler --dem"] {
        lines.push(format!("cost grid.csv --from 0,0 --{flag} other.csv --matrix other.csv"));
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("grid.csv", sandbox.path("link.csv")).unwrap();
        lines.push("fire grid.csv -o link.csv".into());
    }
    for line in lines {
        assert_says(&sandbox.run(&line).fails(2), &["would overwrite an input"]);
    }
    assert_eq!(sandbox.read("grid.csv"), "1,1\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = large_field(100);
    let mut command = sandbox.command("fire grid.txt --steps");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.status, &ran.stderr[..]), (Some(0), ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_an_error() {
    let sandbox = with_grid("11");
    let full = std::fs::File::create("/dev/full").unwrap();
    let ran = Ran::from(sandbox.command("fire grid.txt").stdout(full).output().unwrap());
    assert_says(&ran.fails(1), &["standard output", "No space"]);
}

/// Runs the command in a shell that has first set some `limits`.
#[cfg(unix)]
fn limited(sandbox: &Sandbox, limits: &str, line: &str) -> Ran {
    let script = format!("{limits}; exec \"$0\" {line}");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_gridspread")]).current_dir(sandbox.path(""));
    shell.output().unwrap().into()
}

#[cfg(target_os = "linux")]
#[test]
fn a_result_too_large_for_memory_is_an_error() {
    let header = "{'descr': '|u1', 'fortran_order': False, 'shape': (8000, 8000), }";
    let mut npy = [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes()].concat();
    npy.extend(vec![1; 8000 * 8000]);
    let sandbox = Sandbox::new();
    sandbox.write("wide.npy", npy);
    for model in ["cost", "wildfire --cell-size 30 --moisture 6,7,8,60,90 --until 5"] {
        let line = format!("{model} wide.npy --from 0,0 --threads 1");
        let ran = limited(&sandbox, "ulimit -v 450000", &line);
        assert_says(&ran.fails(1), &["wide.npy: there is not enough memory"]);
    }
}

/// A limit on the size of files makes writes fail part way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_file() {
    let sandbox = large_field(200);
    for name in ["old.npy", "old.tif", "old.csv", "old.html"] {
        sandbox.write(name, "precious");
        let ran =
            limited(&sandbox, "trap '' XFSZ; ulimit -f 1", &format!("fire grid.txt -o {name}"));
        assert_says(&ran.fails(1), &[name]);
        assert_eq!(sandbox.read(name), "precious");
    }
    assert_eq!(sandbox.files().len(), 5);
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_no_partial_file() {
    let sandbox = large_field(1500);
    sandbox.write("old.csv", "precious");
    let folder = sandbox.path("").canonicalize().unwrap();
    // The draft may have no name, so it is looked for among the open files.
    let is_draft = |handle: std::path::PathBuf| {
        handle.read_link().is_ok_and(|to| to.starts_with(&folder) && !to.ends_with("grid.txt"))
            && handle.metadata().is_ok_and(|draft| draft.len() > 0)
    };
    for (signal, status) in [("INT", Some(130)), ("TERM", None)] {
        let mut child = sandbox.command("fire grid.txt --from 0,0@0.1 -o old.csv").spawn().unwrap();
        let handles = format!("/proc/{}/fd", child.id());
        let handles = || std::fs::read_dir(&handles).into_iter().flatten().flatten();
        while !handles().any(|handle| is_draft(handle.path())) {
            assert!(child.try_wait().unwrap().is_none(), "it ended before it could be interrupted");
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), status);
        assert_eq!((sandbox.files().len(), &sandbox.read("old.csv")[..]), (2, "precious"));
    }
}

#[test]
fn help_shows_the_common_flags_first_and_the_rare_ones_last() {
    let sandbox = Sandbox::new();
    for (model, first) in [
        ("fire", ["Output: --at", "Ignitions and firebreaks: --from"]),
        ("cost", ["Places: --from", "Terrain: --reclass"]),
        ("wildfire", ["Ignitions and firebreaks: --from", "Weather: --until"]),
        ("blast", ["Output: --map", "Playing: --escape"]),
        ("culture", ["Output: --at", "Other options: --budget"]),
    ] {
        let help = sandbox.run(&format!("{model} --help")).ok();
        let lines = Vec::from_iter(help.lines());
        let groups = Vec::from_iter(lines.windows(2).filter_map(|pair| {
            let flag = pair[1].split_whitespace().next().filter(|it| it.starts_with('-'))?;
            pair[0].ends_with(':').then(|| format!("{} {flag}", pair[0]))
        }));
        assert_eq!(groups[..2], first);
        assert_says(groups.last().unwrap(), &["Other options:"]);
        assert_says(help.split_once("Other options:").unwrap().1, &["--threads", "--help"]);
    }
}

#[test]
fn every_command_has_examples_a_manual_page_and_completions() {
    let sandbox = Sandbox::new();
    for model in ["fire", "cost", "wildfire", "blast", "culture"] {
        let example = format!("  gridspread {model} ");
        assert_says(&sandbox.run(&format!("{model} --help")).ok(), &["Examples:", &example]);
        assert_says(&sandbox.run(&format!("man {model}")).ok(), &[".TH", r"\-\-json"]);
        assert_says(&sandbox.run("man").ok(), &[model]);
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_says(&sandbox.run(&format!("completions {shell}")).ok(), &["from-lonlat"]);
    }
}
