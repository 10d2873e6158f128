//! What may follow `with` in `graph NAME from "FILE"`.

use crate::error::{Error, Result};
use crate::syntax::ast::{Expr, ExprKind, Name};

const ALL: &str = "the settings are `undirected = true`, `columns = (\"src\", \"dst\")` or `(2, 3)`, `skip = 1`, \
                   `separator = \";\"` and `comments = false`; a value is written out, not computed";

/// What is not set is inferred from the file.
#[derive(Default)]
pub struct Settings {
    pub undirected: Option<bool>,
    pub columns: Option<Columns>,
    pub skip: Option<usize>,
    pub separator: Option<char>,
    pub comments: Option<bool>,
}

/// The columns that an edge goes from and to.
pub enum Columns {
    Named([String; 2]),
    /// From 0.
    Numbered([usize; 2]),
}

impl Settings {
    /// The values are literals, since the file is read before anything runs.
    pub fn new(written: &[(Name, Expr)]) -> Result<Settings> {
        use ExprKind::{Bool, Int, Str, Tuple};
        let mut settings = Settings::default();
        for (index, (name, value)) in written.iter().enumerate() {
            if written[..index].iter().any(|earlier| earlier.0.text == name.text) {
                return Err(Error::new(format!("`{}` is set twice", name.text)).at(name.span));
            }
            let unfit = || Error::new("a graph file has no such setting").at(name.span.to(value.span)).with_hint(ALL);
            match (name.text.as_str(), &value.kind) {
                ("undirected", Bool(flag)) => settings.undirected = Some(*flag),
                ("comments", Bool(flag)) => settings.comments = Some(*flag),
                ("skip", Int(lines @ 0..)) => settings.skip = Some(*lines as usize),
                ("separator", Str(text)) if text.len() == 1 && text != "\n" && text != "\"" => {
                    settings.separator = text.chars().next();
                }
                ("columns", Tuple(pair)) if pair.len() == 2 => {
                    settings.columns = Some(match (&pair[0].kind, &pair[1].kind) {
                        (Str(from), Str(to)) if from != to => Columns::Named([from.clone(), to.clone()]),
                        (&Int(from @ 1..), &Int(to @ 1..)) if from != to => {
                            Columns::Numbered([from as usize - 1, to as usize - 1])
                        }
                        _ => return Err(unfit()),
                    });
                }
                _ => return Err(unfit()),
            }
        }
        Ok(settings)
    }
}
