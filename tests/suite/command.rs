//! The command: its arguments, streams, files and exit statuses.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{BINARY, Finished, files_in, finish, grundy};

const ENDLESS: &str = "game Up(n) { move grow(k in 1..2) -> Up(n + k) }";

fn grundy_in(folder: &Path, arguments: &[&str]) -> Finished {
    finish(Command::new(BINARY).args(arguments).current_dir(folder), b"")
}

/// Starts the command with pipes that stay open.
fn start(arguments: &[&str]) -> Child {
    Command::new(BINARY)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn next_line(child: &mut Child) -> String {
    BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
}

/// Waits with the input still open and the output unread.
fn end(mut child: Child) -> (Option<i32>, String) {
    let _input = child.stdin.take();
    (child.wait().unwrap().code(), std::io::read_to_string(child.stderr.take().unwrap()).unwrap())
}

#[test]
fn the_file_runs_first_and_then_each_piece_of_code() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.game"), "let n = 3\nprint(n)").unwrap();
    let finished = grundy_in(folder.path(), &["-e", "-n", "a.game", "-e", "n + 1", "-e", "1 / 0", "-e", "5"]);
    assert_eq!((finished.status, &*finished.stdout), (Some(1), "3\n-3\n4\n"));
    assert!(grundy_in(folder.path(), &["a"]).stderr.contains("did you mean a.game?"));
    assert!(grundy_in(folder.path(), &["Nim(3)"]).stderr.contains("-e 'Nim(3)'"));
}

#[test]
fn each_kind_of_end_has_its_status() {
    for (arguments, status) in [
        (&["-e", "assert 1 < 2"][..], 0),
        (&["--help"], 0),
        (&["-e", "assert 2 < 1"], 1),
        (&["missing.game"], 1),
        (&["examples"], 0),
        (&["examples", "nmi"], 1),
        (&["--timeout", "soon"], 2),
        (&["--max-memory", "512"], 2),
        (&["one.game", "two.game"], 2),
        (&["check"], 2),
        (&["-e", "1", "check", "examples/nim.game"], 2),
        (&["--timeout", "0.05", "-e", "while true { }"], 3),
        (&["--max-memory", "8M", "-e", ENDLESS, "-e", "outcome(Up(0))"], 3),
    ] {
        let finished = grundy(arguments, "");
        assert_eq!(finished.status, Some(status), "{arguments:?}: {finished:?}");
        assert_eq!(finished.stderr.is_empty(), status == 0, "{arguments:?}: {finished:?}");
    }
}

#[test]
fn check_runs_nothing_and_goes_through_every_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("good.game", "print(1 / 0)"), ("syntax.game", "1 && 2"), ("types.game", "1 + true\nnope")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let good = grundy_in(folder.path(), &["check", "good.game"]);
    assert_eq!((good.status, good.stdout + &good.stderr), (Some(0), String::new()));
    let all = grundy_in(folder.path(), &["check", "syntax.game", "types.game", "good.game"]);
    assert_eq!(all.status, Some(1));
    assert!(
        ["syntax.game:1:3", "types.game:1:", "types.game:2:1"].iter().all(|place| all.stderr.contains(place)),
        "{all:?}"
    );
}

#[test]
fn json_keeps_results_and_diagnostics_on_their_own_streams() {
    let finished = grundy(&["--json", "-e", "print(10^18)\nlet 石 = 0; 1 / 石"], "");
    let objects = |text: &str| text.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
    assert_eq!(objects(&finished.stdout), [json!({"kind": "print", "text": "24"})]);
    let [warning, error] = &objects(&finished.stderr)[..] else { panic!("{finished:?}") };
    assert_eq!(warning["kind"], "warning");
    assert_eq!(
        ["kind", "file", "line", "column"].map(|key| error[key].clone()),
        [json!("error"), json!("-e"), json!(2), json!(12)]
    );
}

#[test]
fn programs_imports_edge_lists_and_input_may_come_from_notepad() {
    let utf16 = |text: &str| {
        format!("\u{FEFF}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let folder = tempfile::tempdir().unwrap();
    let program = "import \"lib.game\"\n\n\tgraph\u{A0}G from\u{3000}\"edges.csv\" # 图\nprint(twice(read()), sg(G(read_word())))";
    for (name, text) in
        [("main.game", program), ("lib.game", "fn twice(n) =\n  2 * n\n"), ("edges.csv", "甲;b\n;\nb;c\n甲;c")]
    {
        fs::write(folder.path().join(name), utf16(text)).unwrap();
    }
    let finished = finish(Command::new(BINARY).arg(folder.path().join("main.game")), &utf16("21\n甲"));
    assert_eq!((&*finished.stdout, &*finished.stderr), ("42 2\n", ""));

    fs::write(folder.path().join("lib.game"), b"\n# \xC4\xE3\xBA\xC3").unwrap();
    let finished = grundy_in(folder.path(), &["main.game"]);
    assert!(
        finished.status == Some(1) && finished.stderr.contains("lib.game:2:3") && finished.stderr.contains("UTF-8"),
        "{finished:?}"
    );
}

#[test]
fn an_oversized_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("huge.game")).unwrap().set_len(257 << 20).unwrap();
    for arguments in [&["huge.game"][..], &["-e", "graph G from \"huge.game\""]] {
        let finished = grundy_in(folder.path(), arguments);
        assert!(finished.status == Some(3) && finished.stderr.contains("256 MB"), "{finished:?}");
    }
    fs::write(folder.path().join("long.game"), "1\n".repeat(9 << 20)).unwrap();
    let finished = grundy_in(folder.path(), &["long.game"]);
    assert!(finished.status == Some(3) && finished.stderr.contains("16 MB"), "{finished:?}");
}

#[test]
fn a_file_is_replaced_whole_or_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("t.csv");
    fs::write(&table, "old").unwrap();
    assert_eq!(grundy_in(folder.path(), &["-e", "table 6 / (2 - n) for n in 0..3 to \"t.csv\""]).status, Some(1));
    assert_eq!(fs::read_to_string(&table).unwrap(), "old");
    assert_eq!(grundy_in(folder.path(), &["-e", "table 6 / n for n in 1..3 to \"t.csv\""]).status, Some(0));
    assert!(fs::read_to_string(&table).unwrap().contains("2,3"));
    assert!(grundy_in(folder.path(), &["-e", "table Nim(0..3) to \"gone/t.csv\""]).stderr.contains("no folder gone"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode_and_a_link_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::create_dir(at("links")).unwrap();
    symlink("../real.csv", at("links/t.csv")).unwrap();
    symlink("circle.csv", at("circle.csv")).unwrap();
    grundy_in(folder.path(), &["-e", "table Nim(0..0) to \"links/t.csv\""]);
    fs::set_permissions(at("real.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    grundy_in(folder.path(), &["-e", "table Nim(1..1) to \"links/t.csv\""]);
    assert!(at("links/t.csv").is_symlink());
    assert_eq!(fs::read_to_string(at("real.csv")).unwrap(), "n,outcome,sg\n1,N,1\n");
    assert_eq!(fs::metadata(at("real.csv")).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(grundy_in(folder.path(), &["-e", "table Nim(0..0) to \"circle.csv\""]).stderr.contains("in a circle"));
}

#[cfg(unix)]
#[test]
fn a_file_can_go_to_standard_output_among_the_results() {
    let arguments = ["-e", "print(1); table Nim(0..0) to \"/dev/stdout\"; print(2)"];
    assert_eq!(grundy(&arguments, "").stdout, "1\nn,outcome,sg\n0,P,0\n2\n");
    let file = tempfile::NamedTempFile::new().unwrap();
    Command::new(BINARY).args(arguments).stdout(file.reopen().unwrap()).status().unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "1\nn,outcome,sg\n0,P,0\n2\n");
    assert!(grundy(&["-e", "diagram Nim(1) to \"/dev/stderr\""], "").stderr.starts_with("digraph {"));
}

#[test]
fn an_interactive_judge_gets_each_answer_before_it_asks_again() {
    let mut child = start(&["--timeout", "60", "-e", "while more() { print(outcome(Bash(read()))) }"]);
    for (heap, outcome) in [("4", "P"), ("5", "N")] {
        writeln!(child.stdin.as_mut().unwrap(), "{heap}").unwrap();
        assert_eq!(next_line(&mut child), outcome);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn long_input_reads_alike_from_a_file_and_from_a_pipe() {
    let (program, numbers) =
        ("sum(read() for _ in 1..50_000); more()", (1..=50_000).map(|n| format!("{n}\n")).collect::<String>());
    assert_eq!(grundy(&["-e", program], &numbers).stdout, "1250025000\nfalse\n");
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, numbers).unwrap();
    let done = Command::new(BINARY).args(["-e", program]).stdin(file.reopen().unwrap()).output().unwrap();
    assert_eq!(done.stdout, b"1250025000\nfalse\n");
}

#[test]
fn read_and_play_share_the_input() {
    let finished = grundy(&["-e", "play Nim(read()); print(read())"], "3\ntake 3\n77\n");
    assert!(finished.status == Some(0) && finished.stdout.ends_with("77\n"), "{finished:?}");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = start(&["--timeout", "60", "-e", "while true { print(1) }"]);
    assert_eq!(next_line(&mut child), "1");
    drop(child.stdout.take());
    assert_eq!(end(child), (Some(0), String::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for arguments in [&["-e", "1"][..], &["-e", "while true { print(1) }"], &["completions", "bash"], &["--help"]] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let done = Command::new(BINARY).args(arguments).stdout(full).output().unwrap();
        assert_eq!(done.status.code(), Some(1), "{arguments:?}");
        assert!(String::from_utf8_lossy(&done.stderr).to_lowercase().contains("no space left"), "{arguments:?}");
    }
}

#[test]
fn the_time_limit_holds_while_blocked_on_either_stream() {
    for program in ["read()", "while true { print(\"nobody reads this\" * 1000) }"] {
        let (status, message) = end(start(&["--timeout", "0.2", "-e", program]));
        assert!(status == Some(3) && message.contains("time limit"), "{program}: {status:?} {message}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_work_and_waiting_alike() {
    for program in ["while true { }", "read()", "while true { print(\"nobody reads this\" * 1000) }"] {
        let mut child = start(&["--timeout", "60", "-e", "print(\"started\")", "-e", program]);
        assert_eq!(next_line(&mut child), "started");
        crate::terminal::interrupt(&child);
        let (status, message) = end(child);
        assert!(status == Some(130) && message.contains("interrupted"), "{program}: {status:?} {message}");
    }
}

#[cfg(unix)]
#[test]
fn a_piped_repl_outlives_ctrl_c() {
    let mut child = start(&["--timeout", "60"]);
    writeln!(child.stdin.as_mut().unwrap(), "let n = 7\nprint(0); while true {{ }}").unwrap();
    assert_eq!(next_line(&mut child), "0");
    crate::terminal::interrupt(&child);
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "n").unwrap();
    assert_eq!(next_line(&mut child), "7");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_process_that_can_have_no_second_thread() {
    let mut command = Command::new(BINARY);
    command.args(["--timeout", "60", "-e", "print(0); while true { }"]).env("RUST_MIN_STACK", (1u64 << 60).to_string());
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    assert_eq!(next_line(&mut child), "0");
    crate::terminal::interrupt(&child);
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()), Some(2));
}

#[test]
fn every_example_is_carried_and_listed() {
    let elsewhere = tempfile::tempdir().unwrap();
    let listing = grundy_in(elsewhere.path(), &["examples"]).stdout;
    for path in files_in("examples", "game") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(listing.lines().any(|line| line.split(' ').next() == Some(name)), "{name}");
        assert_eq!(
            grundy_in(elsewhere.path(), &["examples", name]).stdout.trim_end(),
            fs::read_to_string(&path).unwrap().trim_end()
        );
    }
}

#[test]
fn completions_and_the_manual_page_know_every_option() {
    let help = grundy(&["--help"], "").stdout;
    let options: Vec<_> = help.split_whitespace().filter_map(|word| word.strip_prefix("--")).collect();
    assert!(options.contains(&"max-memory"));
    for arguments in [&["man"][..], &["completions", "bash"], &["completions", "zsh"], &["completions", "fish"]] {
        let text = grundy(arguments, "").stdout.replace("\\-", "-");
        assert!(options.iter().chain(&["check", "examples"]).all(|option| text.contains(option)), "{arguments:?}");
    }
}
