//! Runs every `console` block of the README and the docs, and compares what it prints.
//!
//! A line that starts with `$ ` is a shell command. The lines under it are its standard error and
//! output together, in which a line `...` stands for any lines. Each page runs in its own copy of
//! `examples/`, so later commands see the files that earlier ones wrote. The variable
//! `GRIDSPREAD` may name another build of the command.
#![cfg(unix)]

mod common;

use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Sandbox, repository};

#[derive(Default)]
struct Example {
    command: String,
    output: Vec<String>,
}

fn examples(page: &str) -> Vec<Example> {
    let (mut examples, mut in_block) = (Vec::<Example>::new(), false);
    for line in page.lines() {
        match (line.strip_prefix("$ "), examples.last_mut()) {
            _ if line.starts_with("```") => in_block = line == "```console",
            _ if !in_block => {}
            (_, Some(last)) if last.command.ends_with('\\') => last.command += &format!("\n{line}"),
            (Some(command), _) => {
                examples.push(Example { command: command.into(), output: vec![] })
            }
            (None, last) => last.expect("a block starts with a command").output.push(line.into()),
        }
    }
    examples
}

fn matches(expected: &[String], printed: &[&str]) -> bool {
    match expected.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line == "..." => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(&&line[..]) && matches(rest, &printed[1..]),
    }
}

fn shell(sandbox: &Sandbox, command: &str) -> (bool, String) {
    let command_path = std::env::var("GRIDSPREAD");
    let command_path = command_path.as_deref().unwrap_or(env!("CARGO_BIN_EXE_gridspread"));
    let built = Path::new(command_path).parent().unwrap().display();
    let output = Command::new("sh")
        .args(["-c", &format!("exec 2>&1\n{command}")])
        .env("PATH", format!("{built}:{}", std::env::var("PATH").unwrap()))
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

/// The number of examples on the page, and a report on each one that fails.
fn check(page: &Path) -> (usize, Vec<String>) {
    let sandbox = Sandbox::new();
    assert!(shell(&sandbox, &format!("cp -R '{}' .", repository("examples").display())).0);
    let examples = examples(&std::fs::read_to_string(page).unwrap());
    let failure = |Example { command, output }: &Example| {
        let (succeeded, printed) = shell(&sandbox, command);
        let shows_error = output.iter().any(|line| line.starts_with("error"));
        let is_right =
            succeeded != shows_error && matches(output, &Vec::from_iter(printed.lines()));
        (!is_right).then(|| format!("{}\n$ {command}\n{printed}", page.display()))
    };
    (examples.len(), examples.iter().filter_map(failure).collect())
}

#[test]
fn the_examples_print_what_the_pages_show() {
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<PathBuf> =
        docs.filter(|path| path.extension() == Some("md".as_ref())).collect();
    pages.push(repository("README.md"));
    let (counts, failures): (Vec<_>, Vec<_>) = pages.iter().map(|page| check(page)).unzip();
    assert!(counts.iter().sum::<usize>() >= pages.len(), "the examples were not found");
    assert!(failures.concat().is_empty(), "\n{}", failures.concat().join("\n"));
}
