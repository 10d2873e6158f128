//! Characters that come from an input method, a word processor or a web page, and look like the right ones.

use super::surroundings::Surroundings;
use super::tokens::Kind;
use crate::error::Error;

pub fn recognise(site: &Surroundings) -> Option<Error> {
    let found = site.found();
    let character = found.text.chars().next().filter(|_| found.kind == Kind::Mark)?;
    let code = format!("(U+{:04X})", u32::from(character));
    let is_invisible = character.is_control()
        || matches!(character, '\u{AD}' | '\u{200C}'..='\u{200F}' | '\u{2028}'..='\u{202E}')
        || matches!(character, '\u{2060}'..='\u{206F}' | '\u{FE00}'..='\u{FE0F}');
    if let Some(plain) = full_width(character) {
        let hint = format!("write `{plain}`; switch the input method to English or half-width");
        site.at_found(format!("`{character}` is a full-width character"), hint)
    } else if let Some(plain) = typeset(character) {
        site.at_found(format!("`{character}` is a typeset symbol {code}"), format!("write `{plain}`"))
    } else if "“”‘’„«»「」『』″′".contains(character) {
        site.at_found(format!("`{character}` is a curly quote"), "a string stands in straight double quotes: \"text\"")
    } else if character == char::REPLACEMENT_CHARACTER {
        site.at_found("a character was lost here when the file was converted", "type it again, and save as UTF-8")
    } else if is_invisible {
        let hint = "it may have come with pasted text: delete it, or type the line again";
        site.at_found(format!("an invisible character {code} stands here"), hint)
    } else {
        let message = format!("`{character}` {code} is no part of a name, and no operator");
        site.at_found(message, "put it in a string or after `#`").filter(|_| !character.is_ascii())
    }
}

fn full_width(character: char) -> Option<String> {
    Some(match character {
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(character) - 0xFEE0)?.into(),
        '、' | '﹐' | '､' => ",".into(),
        '。' | '｡' => ".".into(),
        '【' | '〔' => "[".into(),
        '】' | '〕' => "]".into(),
        '《' | '〈' => "<".into(),
        '》' | '〉' => ">".into(),
        _ => return None,
    })
}

fn typeset(character: char) -> Option<&'static str> {
    Some(match character {
        '−' | '–' | '—' | '‐' | '‑' => "-",
        '→' | '⟶' | '⇒' | '↦' | '➔' => "->",
        '≤' | '⩽' | '≦' => "<=",
        '≥' | '⩾' | '≧' => ">=",
        '≠' => "!=",
        '×' | '⋅' | '·' | '∗' => "*",
        '÷' | '∕' => "/",
        '⊕' | '⊻' | 'ˆ' => "^",
        '…' | '‥' => "..",
        '∈' => "in",
        '∉' => "not in",
        '∧' => "and",
        '∨' => "or",
        '¬' => "not",
        '∪' => "|",
        '∩' => "&",
        '∅' => "{}",
        '⊆' => "<=",
        '²' => "**2",
        '³' => "**3",
        _ => return None,
    })
}
