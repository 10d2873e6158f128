//! Users' text inside other formats, where it must stay text.

use super::layout::printable;

/// Puts a backslash before each of `backslashed`, and spells out each letter that has a `replacement`.
fn escaped(text: &str, backslashed: &str, replacement: impl Fn(char) -> Option<&'static str>) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in printable(text).chars() {
        match replacement(letter) {
            Some(spelt) => safe.push_str(spelt),
            None if backslashed.contains(letter) => safe.extend(['\\', letter]),
            None => safe.push(letter),
        }
    }
    safe
}

pub fn xml(text: &str) -> String {
    escaped(text, "", |letter| match letter {
        '&' => Some("&amp;"),
        '<' => Some("&lt;"),
        '>' => Some("&gt;"),
        '\u{fffe}' | '\u{ffff}' => Some("\u{fffd}"),
        _ => None,
    })
}

/// The inside of a quoted DOT string. Graphviz reads HTML entities even there.
pub fn dot(text: &str) -> String {
    escaped(text, r#""\"#, |letter| (letter == '&').then_some("&amp;"))
}

pub fn tex(text: &str) -> String {
    escaped(text, "{}$&#%_", |letter| match letter {
        '\\' => Some(r"\textbackslash{}"),
        '^' => Some(r"\textasciicircum{}"),
        '~' => Some(r"\textasciitilde{}"),
        '<' => Some(r"\textless{}"),
        '>' => Some(r"\textgreater{}"),
        '|' => Some(r"\textbar{}"),
        '"' => Some(r#"\texttt{"}"#),
        '`' => Some(r"\textasciigrave{}"),
        // At the start of a row, `[` and `*` would belong to the `\\` before it; `--` would become a dash.
        '[' => Some("{[}"),
        '*' => Some("{*}"),
        '-' => Some("-{}"),
        _ => None,
    })
}

pub fn markdown(text: &str) -> String {
    escaped(text, r"\`*_[]<>|&~$:@", |_| None)
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not. A leading `'` makes it text.
pub fn spreadsheet(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(xml("<b>&\0"), "&lt;b&gt;&amp;\\u{0}");
        assert_eq!(dot(r#"a"\N&lt;"#), r#"a\"\\N&amp;lt;"#);
        assert_eq!(tex(r"\input{x}%"), r"\textbackslash{}input\{x\}\%");
        assert_eq!(markdown("a|*b*<i>"), r"a\|\*b\*\<i\>");
        assert_eq!([spreadsheet(" =1+1"), spreadsheet("a=1")], ["' =1+1", "a=1"]);
    }
}
