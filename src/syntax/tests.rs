use std::collections::BTreeSet;

use expect_test::expect_file;
use itertools::Itertools;

use super::ast::{Expr, ExprKind, StatementKind};
use super::commands::Usage;
use super::*;

/// An expression with every operation in brackets.
fn shape(expr: &Expr, text: &str) -> String {
    let of = |inner: &Expr| shape(inner, text);
    let or_nothing = |end: &Option<Box<Expr>>| end.as_deref().map(of).unwrap_or_default();
    match &expr.kind {
        ExprKind::Int(value) => value.to_string(),
        ExprKind::Unary(op, inner) => format!("({op:?} {})", of(inner)),
        ExprKind::Binary(op, left, right) => format!("({} {op:?} {})", of(left), of(right)),
        ExprKind::And(left, right) => format!("({} and {})", of(left), of(right)),
        ExprKind::Or(left, right) => format!("({} or {})", of(left), of(right)),
        ExprKind::Compare(first, rest) => {
            format!("({} {})", of(first), rest.iter().map(|(op, next)| format!("{op:?} {}", of(next))).join(" "))
        }
        ExprKind::Range { start, end, inclusive } => {
            format!("({}..{}{})", or_nothing(start), if *inclusive { "" } else { "<" }, or_nothing(end))
        }
        ExprKind::If(condition, yes, no) => format!("({} ? {} : {})", of(condition), of(yes), of(no)),
        ExprKind::Index(subject, index) => format!("{}[{}]", of(subject), of(index)),
        _ => text[expr.span.start as usize..expr.span.end as usize].to_owned(),
    }
}

fn statements(text: &str) -> Vec<&str> {
    let parsed = parse(text, SourceId(1)).unwrap_or_else(|error| panic!("{text}: {error:?}"));
    parsed.iter().map(|statement| &text[statement.span.start as usize..statement.span.end as usize]).collect()
}

fn message(text: &str) -> String {
    parse(text, SourceId(1)).expect_err("it should not parse").message().to_owned()
}

#[test]
fn operators_bind_as_the_manual_says() {
    for (text, expected) in [
        ("a ^ b == 0", "((a Xor b) Equal 0)"),
        ("-2**2", "(Negate (2 Power 2))"),
        ("2**3**-a * 5", "((2 Power (3 Power (Negate a))) Multiply 5)"),
        ("1 << 2 + 1", "(1 ShiftLeft (2 Add 1))"),
        ("a - b - -3", "((a Subtract b) Subtract -3)"),
        ("1 <= k < n", "(1 LessEqual k Less n)"),
        ("(a < b) == c", "((a Less b) Equal c)"),
        ("not a in b and c or d", "(((Not (a In b)) and c) or d)"),
        ("k not in -1..<n | 1", "(k NotIn (-1..<(n Or 1)))"),
        ("xs[a + 1..][..<2]", "xs[((a Add 1)..)][(..<2)]"),
        ("if a then 1 else if b then 2 else 3 + 4", "(a ? 1 : (b ? 2 : (3 Add 4)))"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("0b101 + 0o17 + 0xfE + 1_000 + 2e3", "((((5 Add 15) Add 254) Add 1000) Add 2000)"),
        ("iffy + notes + inner", "((iffy Add notes) Add inner)"),
    ] {
        let parsed = parse(text, SourceId(1)).unwrap_or_else(|error| panic!("{text}: {error:?}"));
        let StatementKind::Show(expr) = &parsed[0].kind else { panic!("{text} is no expression") };
        assert_eq!(shape(expr, text), expected);
    }
}

#[test]
fn a_line_break_ends_a_statement_unless_something_carries_it_on() {
    assert_eq!(statements("a  # one\n\n-b; (c)\n[d]\n"), ["a", "-b", "(c)", "[d]"]);
    for text in [
        "a +  # more\n\n b",
        "f(a\n + b,\n)",
        "{1\n, 2}",
        "let x: [move] =\n []",
        "a\n # why\n and b\n or c",
        "if a\n then b\n else\n c",
        "if a { b }\nelse if c\n{ d\n e }\nelse { }",
        "game G(n)\n{\n move m(k in 1..n)\n if k > 1\n let j = k\n ->\n G(j)\n play misère; same as G(0) if n < 0 }",
        "game G { param p: int; lose if p == 1\n formula sg = 1\n show \"#\" }",
        "fn f(a, b: {(int, str)}) -> int {\n let table = a\n table\n}",
        "graph G { a -> b,\n 7; \"x y\"\n in -> -1, }",
        "matrix M {\n a b\n c (1, -0.5) (2/3, 0)\n}",
        "diagram G(n) for n in 0..3 if n > 1 to \"g.svg\" with depth = 2, wide = true",
        "period Octal(0.., code = \"0.6\")",
        "table = 3",
    ] {
        assert_eq!(statements(text), [text]);
    }
}

#[test]
fn unfinished_input_is_told_from_wrong_input() {
    for text in ["game G(n) {", "f(1,", "1 +", "let x =", "fn f(n) = if n then 1", "for x in xs {\n print(x)", "[1 # ]"]
    {
        assert!(is_incomplete(text), "{text}");
    }
    for text in ["", "1 + 1", "table", "f(1]", "\"(", "print(\"(\")", "game G(n) { mvoe", "let x", "if a { b }"] {
        assert!(!is_incomplete(text), "{text}");
    }
}

#[test]
fn depth_is_capped_above_real_use() {
    let nest = |open: &str, close: &str, depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [("(", ")"), ("f(", ")"), ("[", " for x in y]"), ("if a {", "}"), ("if a then ", " else 2")] {
        assert_eq!(statements(&nest(open, close, MAX_NESTING)).len(), 1);
        assert!(message(&nest(open, close, MAX_NESTING + 2)).contains("nested"), "{open}");
        assert!(message(&nest(open, close, 100_000)).contains("nested"), "{open}");
        // Would take for ever if a failure made the parser try each level twice.
        assert!(parse(&nest(open, close, 60).replace('1', "1 +"), SourceId(1)).is_err());
    }
    for (before, after) in [("1 + ", ""), ("2 ** ", ""), ("not ", ""), ("", "[0]"), ("if a then b else ", "")] {
        assert_eq!(statements(&nest(before, after, MAX_DEPTH - 10)).len(), 1);
        assert!(message(&nest(before, after, 5 * MAX_DEPTH)).contains("chains"), "{before}{after}");
    }
}

const GRAMMAR: &str = include_str!("../../grammar/game.pest");
const EDITOR: &str = include_str!("../../editors/vscode/game.tmLanguage.json");

/// The words that stand in quotes in a piece of the grammar.
fn quoted_words(grammar: &str) -> BTreeSet<&str> {
    let is_word = |piece: &&str| piece.len() > 1 && piece.chars().all(char::is_lowercase);
    grammar.lines().flat_map(|line| line.split('"').skip(1).step_by(2)).filter(is_word).collect()
}

#[test]
fn the_word_lists_match_the_grammar() {
    let rule =
        |name: &str| quoted_words(GRAMMAR.split_once(&format!("\n{name} = ")).unwrap().1.split('}').next().unwrap());
    assert_eq!(rule("reserved"), tokens::RESERVED.into());
    assert_eq!(rule("continuation"), tokens::CONTINUING.into());
}

/// `UPDATE_EXPECT=1 cargo test --lib follow` writes the files.
#[test]
fn the_grammars_follow_the_table_of_commands() {
    let between = |text: &str, start: &str, words: String| {
        let (before, rest) = text.split_once(start).unwrap();
        format!("{before}{start}{words}{}", &rest[rest.find(')').unwrap()..])
    };
    let quoted = |usage: &Usage| format!("{:?}", usage.word());
    let grammar = between(GRAMMAR, "\nverb = @{\n    (", Usage::all().map(quoted).join(" | "));
    let reserved = Usage::all().filter(|usage| usage.is_reserved).map(quoted).join(" | ");
    expect_file!["../../grammar/game.pest"].assert_eq(&between(&grammar, "\nreserved_verb = @{\n    (", reserved));
    let editor = between(EDITOR, "(?:print|", Usage::all().map(Usage::word).join("|"));
    expect_file!["../../editors/vscode/game.tmLanguage.json"].assert_eq(&editor);
}

#[test]
fn the_editor_syntax_has_exactly_the_keywords_of_the_grammar() {
    let syntax: serde_json::Value = serde_json::from_str(EDITOR).unwrap();
    let patterns =
        syntax["patterns"].as_array().unwrap().iter().filter(|pattern| pattern["name"] != "constant.numeric.game");
    let patterns =
        patterns.filter_map(|pattern| pattern["match"].as_str()).collect::<Vec<_>>().join(" ").replace("\\b", " ");
    let words = patterns.split(|letter: char| !letter.is_lowercase()).filter(|word| word.len() > 1);
    assert_eq!(words.collect::<BTreeSet<_>>(), quoted_words(GRAMMAR));
}
