//! Lines from a person at a terminal: entries for the REPL, and answers for `read()` and `play`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::{env, fs};

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config};

use super::helper::Helper;
use crate::error::{Error, ErrorKind, Result};
use crate::render::Style;

const PROMPT: &str = "> ";

const HISTORY_ENTRIES: usize = 2000;

const DUMB_TERMINALS: [&str; 3] = ["dumb", "cons25", "emacs"];

pub struct Editor {
    lines: rustyline::Editor<Helper, FileHistory>,
    /// `None` once it has proved unwritable.
    history_file: Option<PathBuf>,
    /// The history of answers, which is kept apart and not saved.
    answers: FileHistory,
}

impl Editor {
    /// `None` where standard input is no terminal. There is one editor, because it holds what was typed ahead.
    pub fn new(style: Style) -> Option<Editor> {
        if !io::stdin().is_terminal() {
            return None;
        }
        let settings = Config::builder()
            // Prompts go to the terminal even when the results go to a file.
            .behavior(if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm })
            .color_mode(if style.colour { ColorMode::Enabled } else { ColorMode::Disabled })
            .completion_type(CompletionType::List)
            .max_history_size(HISTORY_ENTRIES);
        let mut lines = rustyline::Editor::with_config(settings.ok()?.build()).ok()?;
        // With no terminal to draw on, it would draw among the results.
        lines.dimensions()?;
        Some(Editor { lines, history_file: None, answers: FileHistory::new() })
    }

    pub fn load_history(&mut self) {
        self.history_file = history_file();
        // The first session has none yet.
        let _ = self.history_file.as_ref().map(|path| self.lines.load_history(path));
    }

    /// The lines up to the end of a statement. Empty after Ctrl-C, and `None` after Ctrl-D.
    pub fn read_entry(&mut self, helper: Helper) -> io::Result<Option<String>> {
        self.lines.set_helper(Some(helper));
        match self.read(PROMPT) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => Ok(Some(String::new())),
            entry => entry,
        }
    }

    /// One line, which need not be code.
    pub fn read_answer(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.lines.set_helper(None);
        std::mem::swap(self.lines.history_mut(), &mut self.answers);
        let answer = self.read(prompt);
        if let Ok(Some(line)) = &answer {
            let _ = self.lines.add_history_entry(line);
        }
        std::mem::swap(self.lines.history_mut(), &mut self.answers);
        answer
    }

    fn read(&mut self, prompt: &str) -> io::Result<Option<String>> {
        // Where it cannot edit, rustyline writes its prompt to standard output, among the results.
        let is_dumb = env::var("TERM").is_ok_and(|name| DUMB_TERMINALS.contains(&&*name.to_lowercase()));
        if is_dumb {
            io::stderr().write_all(prompt.as_bytes())?;
        }
        match self.lines.readline(if is_dumb { "" } else { prompt }) {
            Ok(text) => Ok(Some(text)),
            Err(ReadlineError::Eof) => Ok(None),
            Err(ReadlineError::Interrupted) => Err(io::ErrorKind::Interrupted.into()),
            Err(ReadlineError::Io(cause)) => Err(cause),
            Err(other) => Err(io::Error::other(other)),
        }
    }

    /// Appends to the file at once, so that two terminals share one history. The error is a note, given once.
    pub fn remember(&mut self, entry: &str) -> Result<()> {
        let is_new = self.lines.add_history_entry(entry.trim_end()).unwrap_or(false);
        let Some(path) = self.history_file.take_if(|_| is_new) else { return Ok(()) };
        let made = path.parent().map_or(Ok(()), fs::create_dir_all).map_err(ReadlineError::Io);
        if let Err(cause) = made.and_then(|()| self.lines.append_history(&path)) {
            let message = format!("the history is not saved: cannot write {}: {cause}", path.display());
            return Err(Error::of_kind(ErrorKind::Note, message)
                .with_hint("GRUNDY_HISTORY names another file; empty, it keeps none"));
        }
        self.history_file = Some(path);
        Ok(())
    }
}

/// In the platform's folder for a program's state.
fn history_file() -> Option<PathBuf> {
    if let Some(chosen) = env::var_os("GRUNDY_HISTORY") {
        // The editor rewrites the file and sets its permissions, which a device such as /dev/null must be spared.
        return Some(PathBuf::from(chosen))
            .filter(|path| path.is_file() || !path.as_os_str().is_empty() && !path.exists());
    }
    let named = |variable| env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let usual = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
    let folder = named(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" })
        .or_else(|| Some(env::home_dir()?.join(usual)))?;
    Some(folder.join("grundy").join("history"))
}
