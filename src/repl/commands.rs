//! The REPL's own commands, which start with a colon.

use std::path::PathBuf;

use super::{Repl, help, listing};
use crate::cli::{files, script};
use crate::error::{Error, ErrorKind, Result};
use crate::host::Host;
use crate::render::layout::{clip, joined};
use crate::session::context::output_error;
use crate::session::{Script, Session};
use crate::source::SourceId;
use crate::syntax;

/// Each command with what follows it and what it does. Any start of a name will do; the first that fits is taken.
pub const COMMANDS: [(&str, &str, &str); 6] = [
    (":help", "[TOPIC]", "a statement, built-in or game, with an example"),
    (":games", "", "the games that are defined"),
    (":load", "FILE", "run a file, replacing earlier definitions"),
    (":reload", "", "run that file again"),
    (":reset", "", "forget every definition"),
    (":quit", "", "leave; so does Ctrl-D"),
];

pub enum Command {
    Help(String),
    Games,
    Load(PathBuf),
    Reload,
    Reset,
    Quit,
}

impl Command {
    /// `None` for what is a statement of the language.
    pub fn parse(entry: &str, session: &Session) -> Option<Result<Command>> {
        let entry = entry.trim();
        let Some(rest) = entry.strip_prefix([':', '：']) else {
            let word = entry.trim_end_matches("()");
            let command = match word {
                "help" | "?" => Command::Help(String::new()),
                "quit" | "exit" => Command::Quit,
                _ => return None,
            };
            return session.environment.user_names().all(|(name, _)| name != word).then_some(Ok(command));
        };
        let (word, argument) =
            rest.split_once(char::is_whitespace).map_or((rest, ""), |(word, rest)| (word, rest.trim()));
        let (name, takes) = match COMMANDS.iter().find(|command| command.0[1..].starts_with(word)) {
            Some(&(name, takes, _)) => (name, takes),
            None if word == "?" => (":help", "[TOPIC]"),
            None if word == "exit" => (":quit", ""),
            None => {
                let hint = format!("the commands are {}", joined(COMMANDS.map(|command| command.0), ", "));
                return Some(Err(Error::new(format!("there is no command :{}", clip(word, 30))).with_hint(hint)));
            }
        };
        Some(match name {
            _ if takes.is_empty() && !argument.is_empty() => Err(Error::new(format!("{name} takes nothing after it"))),
            ":help" => Ok(Command::Help(argument.to_owned())),
            ":games" => Ok(Command::Games),
            ":load" if argument.is_empty() => Err(Error::new(":load needs a file").with_hint("write `:load nim.game`")),
            ":load" => Ok(Command::Load(path(argument))),
            ":reload" => Ok(Command::Reload),
            ":reset" => Ok(Command::Reset),
            _ => Ok(Command::Quit),
        })
    }
}

/// A path as typed, completed, or dropped on the terminal: perhaps in quotes, with `~` or escaped spaces.
fn path(typed: &str) -> PathBuf {
    let bare = typed.trim_matches(['"', '\'']);
    let plain = rustyline::completion::unescape(bare, Some('\\').filter(|_| bare == typed && !cfg!(windows)));
    match plain.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => PathBuf::from(&*plain),
    }
}

impl Repl<'_> {
    pub(super) fn obey(&mut self, command: Command) -> Result<()> {
        let style = self.console.style;
        let text = match command {
            Command::Help(topic) if topic.is_empty() => help::overview(style),
            Command::Help(topic) => match listing::definition(self.session, &topic, style) {
                Some(definition) => definition,
                None => help::topic(&topic, style)?,
            },
            Command::Games => listing::games(self.session, style),
            Command::Load(path) => {
                // The file is remembered even if it has an error, to be reloaded once that is mended.
                let script = script(&path)?;
                (self.file, self.file_defines) = (Some(path), Vec::new());
                return self.load(script);
            }
            Command::Reload => {
                let path = self
                    .file
                    .as_ref()
                    .ok_or_else(|| Error::new("no file has been loaded").with_hint("write `:load FILE` first"))?;
                return self.load(script(path)?);
            }
            Command::Reset => {
                *self.session = (self.new_session)(self.console);
                self.file_defines.clear();
                return Ok(());
            }
            Command::Quit => return Ok(()),
        };
        self.console.say(&text).map_err(output_error)
    }

    fn load(&mut self, script: Script) -> Result<()> {
        let (name, defines) = (script.name.clone(), defined_names(&script.text));
        self.session.run(Script { redefines: true, ..script }, self.console)?;
        let dropped: Vec<_> = self.file_defines.iter().filter(|old| !defines.contains(old)).collect();
        if !dropped.is_empty() {
            let message = format!("no longer in {name}, but still defined: {}", joined(dropped, ", "));
            self.console.remark(
                Error::of_kind(ErrorKind::Note, message)
                    .with_hint(":reset and then :reload leaves only what the file defines"),
            );
        }
        if self.console.is_attended() {
            let names = if defines.is_empty() { String::new() } else { format!(": {}", joined(&defines, ", ")) };
            self.console.say(clip(format!("Loaded {name}{names}"), self.console.style.width)).map_err(output_error)?;
        }
        self.file_defines = defines;
        Ok(())
    }

    pub(super) fn names_in_file(&self) -> Vec<String> {
        let text = self.file.as_deref().filter(|path| path.is_file()).and_then(|path| files::read_program(path).ok());
        defined_names(&text.unwrap_or_default())
    }
}

fn defined_names(text: &str) -> Vec<String> {
    let statements = syntax::parse(text, SourceId::default()).unwrap_or_default();
    statements.iter().filter_map(listing::defined_name).map(str::to_owned).collect()
}
