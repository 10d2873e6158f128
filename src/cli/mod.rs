//! The `grundy` command: arguments, real files and streams, and the exit status.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod arguments;
pub(crate) mod console;
mod examples;
pub(crate) mod files;
mod input;
mod memory;
mod output;
mod watchdog;

use std::io;
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::error::{Error, ErrorKind, Result};
use crate::repl::Repl;
use crate::session::context::output_error;
use crate::session::{Options, Script, Session};
use arguments::{Arguments, Command};
use console::Console;
use output::Output;

const WRONG_USAGE: u8 = 2;

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    anstyle_query::windows::enable_ansi_colors();
    let arguments = parse_arguments();
    let json = arguments.as_ref().is_ok_and(|arguments| arguments.shared.json);
    let output = Output::new(json);
    memory::share_one_heap();
    memory::end_when_refused(&output, json);
    ExitCode::from(match arguments {
        Ok(arguments) => stacker::grow(memory::stack_bytes(), || run(&arguments, output)),
        Err(message) => match message.print() {
            _ if message.use_stderr() => WRONG_USAGE,
            Ok(()) => 0,
            Err(cause) => {
                let error = output_error(files::plain(cause));
                output.lock().diagnose(&error);
                status(&error)
            }
        },
    })
}

fn parse_arguments() -> Result<Arguments, clap::Error> {
    let arguments = Arguments::try_parse()?;
    if arguments.command.is_some() && (arguments.file.is_some() || !arguments.code.is_empty() || arguments.interactive)
    {
        let message = "a command stands first, without FILE, -e or -i: grundy check FILE";
        return Err(Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message));
    }
    Ok(arguments)
}

/// The exit status that an error calls for.
fn status(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::Program => 1,
        ErrorKind::Limit => 3,
        ErrorKind::Interrupted => 130,
        // The reader has what it wanted, as in `grundy … | head`.
        ErrorKind::OutputClosed | ErrorKind::Warning | ErrorKind::Note => 0,
    }
}

fn run(arguments: &Arguments, output: Output) -> u8 {
    let has_program = arguments.file.is_some() || !arguments.code.is_empty();
    let is_repl = arguments.command.is_none() && (arguments.interactive || !has_program);
    let mut console = Console::new(output, arguments.shared.json, arguments.shared.timeout, is_repl);
    let status = panic::catch_unwind(AssertUnwindSafe(|| obey(arguments, is_repl, &mut console)));
    // A fault of ours must not take the results so far with it.
    console.conclude(Ok(()));
    status.unwrap_or_else(|fault| panic::resume_unwind(fault))
}

fn obey(arguments: &Arguments, is_repl: bool, console: &mut Console) -> u8 {
    let text = match &arguments.command {
        None => return run_program(arguments, is_repl, console),
        Some(Command::Check { files }) => {
            let mut session = start_session(arguments, console);
            let check = |path: &PathBuf| {
                let checked = script(path).and_then(|script| session.check(script, console));
                console.conclude(checked)
            };
            return files.iter().map(check).max().unwrap_or(0);
        }
        Some(Command::Examples { name: None }) => Ok(examples::listing(console.style.width)),
        Some(Command::Examples { name: Some(name) }) => examples::find(name).map(str::to_owned),
        Some(Command::Completions { shell }) => generated(|text| {
            clap_complete::generate(*shell, &mut Arguments::command(), "grundy", text);
            Ok(())
        }),
        Some(Command::Man) => generated(arguments::write_manual),
    };
    let printed = text.and_then(|text| console.output.lock().line(text.trim_end()).map_err(output_error));
    console.conclude(printed)
}

/// clap's generators panic on a closed pipe, so they write to memory.
fn generated(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<String> {
    let mut text = Vec::new();
    write(&mut text).map_err(output_error)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn start_session(arguments: &Arguments, console: &Console) -> Session {
    let session = Session::new(Options {
        plain: arguments.plain,
        stats: arguments.stats,
        timeout: arguments.shared.timeout,
        max_memory: arguments.shared.max_memory.unwrap_or_else(memory::default_limit),
        interrupt: console.watchdog.interrupt.clone(),
        ..Options::default()
    });
    let output = console.output.clone();
    session.world.budget.watch(Box::new(move |progress| output.lock().tick(progress)));
    session
}

pub(crate) fn script(path: &Path) -> Result<Script> {
    Ok(Script::file(path, files::read_program(path)?))
}

fn run_program(arguments: &Arguments, is_repl: bool, console: &mut Console) -> u8 {
    // Never dropped: freeing a large search takes longer than ending the process.
    let mut session = ManuallyDrop::new(start_session(arguments, console));
    let code = arguments.code.iter().map(|code| Ok(Script::typed("-e", code)));
    let mut scripts = arguments.file.iter().map(|path| script(path)).chain(code);
    let ran = scripts.try_for_each(|script| session.run_on(script?, console));
    let status = console.conclude(ran);
    if !is_repl {
        return status;
    }
    Repl::new(&mut session, console, &|console| start_session(arguments, console), arguments.file.clone()).run(status)
}
