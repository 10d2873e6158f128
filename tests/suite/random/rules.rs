//! Random games, with positions that are small enough for the plain search.

use super::expressions::{Kind, Writer};
use super::positions::{call, family, part, position, value};
use super::steps::{self, Step};

pub struct Sample {
    /// One clause a line, so that a failing sample can be cut down.
    pub program: String,
    pub positions: Vec<String>,
    /// The same, with comprehension clauses.
    pub families: Vec<String>,
}

/// What a game's rules may do. Cycles and splits never meet, since together they make an infinite game.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub splits: bool,
    pub cycles: bool,
    pub endings: bool,
    pub faulty: bool,
    /// No extra guard and no free expression: the shapes that kernels and theorems look for.
    pub tidy: bool,
}

#[derive(Clone)]
pub struct Game {
    pub name: String,
    pub fields: Vec<(String, Kind)>,
    /// How each `param` can be set in a call.
    pub settings: Vec<&'static str>,
    pub traits: Traits,
}

pub fn sample(seed: u64) -> Sample {
    let mut writer = Writer::new(seed);
    let writer = &mut writer;
    let mut program = preamble(writer);
    let misere = writer.one_in(8);
    let game = match writer.rng.u32(..20) {
        0..4 => return probe(writer, program),
        4..6 => with_shortcut(writer, &mut program),
        6 => graph(writer, &mut program),
        7..10 => {
            let traits = Traits { splits: writer.one_in(4), ..Traits::default() };
            let inner = game(writer, &mut program, "Inner", traits, None, misere);
            let traits = Traits { splits: traits.splits, ..random_traits(writer) };
            game(
                writer,
                &mut program,
                "G",
                Traits { cycles: traits.cycles && !traits.splits, ..traits },
                Some(&inner),
                misere,
            )
        }
        _ => {
            let traits = random_traits(writer);
            game(writer, &mut program, "G", traits, None, misere)
        }
    };
    let positions = (0..6).map(|_| position(writer, &game, misere)).collect();
    let families = family(writer, &game).into_iter().collect();
    Sample { program, positions, families }
}

fn random_traits(writer: &mut Writer) -> Traits {
    let splits = writer.one_in(3);
    let cycles = !splits && writer.one_in(4);
    Traits { splits, cycles, endings: writer.one_in(4), faulty: writer.one_in(8), tidy: writer.one_in(2) }
}

/// Top-level `let`s and functions, which stay in scope.
fn preamble(writer: &mut Writer) -> String {
    let mut text = format!("let top = {}\nlet steps = {{{}}}\n", writer.rng.u8(1..5), writer.numbers(1..=4, 1, 9));
    writer.scope.push(("top".to_owned(), Kind::Nat));
    if writer.one_in(5) {
        text += &format!("let data = [{}]\n", writer.numbers(1..=5, 0, 9));
        writer.scope.push(("data".to_owned(), Kind::List));
    }
    for name in ["f", "g"] {
        if writer.one_in(3) {
            let outer = writer.scope.len();
            writer.scope.extend([("u".to_owned(), Kind::Int), ("v".to_owned(), Kind::Int)]);
            let body = writer.pick(&[
                "= $i % 97",
                "{ let w = $i; (w + $i) % 31 }",
                "= if u % 4 == 0 then v else #(u - 1, $i % 13)",
            ]);
            text += &format!("fn {name}(u, v) {}\n", writer.fill(body, 2).replace('#', name));
            writer.scope.truncate(outer);
            writer.functions.push(name.to_owned());
        }
    }
    text
}

fn random_fields(writer: &mut Writer) -> Vec<(String, Kind)> {
    use Kind::*;
    let shapes: [&[Kind]; 10] =
        [&[Nat], &[Nat], &[Nat], &[Nat, Nat], &[Nat, Nat], &[Nat, Nat, Nat], &[List], &[Set], &[Board], &[]];
    let mut kinds = writer.pick(&shapes).to_vec();
    if kinds.is_empty() || kinds.len() == 1 && writer.one_in(8) {
        kinds.extend(
            (0..writer.rng.usize(1..=2 - kinds.len()))
                .map(|_| writer.pick(&[Nat, Int, Int, Bool, List, Set, Text, Pair])),
        );
    }
    ["n", "p", "q"].into_iter().map(str::to_owned).zip(kinds).collect()
}

fn heading(writer: &mut Writer, name: &str, fields: &[(String, Kind)], nat: &str) -> String {
    let declared = fields.iter().map(|(name, kind)| match kind {
        Kind::Nat => name.clone(),
        Kind::Int => format!("{name}: int"),
        Kind::Bool => format!("{name}: bool"),
        Kind::List => format!("{name}: [{nat}]"),
        Kind::Set => format!("{name}: {{{nat}}}"),
        Kind::Board => format!("{name}: board"),
        Kind::Text => format!("{name}: str"),
        Kind::Pair => format!("{name}: ({nat}, {nat})"),
    });
    writer.scope.extend_from_slice(fields);
    format!("game {name}({}) {{\n", declared.collect::<Vec<_>>().join(", "))
}

fn game(
    writer: &mut Writer,
    text: &mut String,
    name: &str,
    traits: Traits,
    inner: Option<&Game>,
    misere: bool,
) -> Game {
    let outer = writer.scope.len();
    let mut game = Game { name: name.to_owned(), fields: random_fields(writer), settings: Vec::new(), traits };
    *text += &heading(writer, name, &game.fields, "nat");
    if misere {
        *text += "  play misere\n";
    }
    if writer.one_in(3) {
        *text += &writer.fill("  param m = $c\n", 0);
        writer.scope.push(("m".to_owned(), Kind::Nat));
        game.settings.push("m = $c");
    }
    if writer.one_in(4) {
        *text += &writer.fill("  param amounts = {$c, $c + 2}\n", 0);
        game.settings.push(writer.pick(&["amounts = {$c, $c, $c + 4}", "amounts = 1..$c"]));
    }
    writer.risky = traits.faulty && writer.one_in(2);
    for _ in 0..writer.rng.u8(..3) * u8::from(!traits.tidy) {
        let kind = writer.pick(&[Kind::Int, Kind::Int, Kind::Bool, game.fields[0].1]);
        let value = writer.of(kind, 2);
        *text += &format!("  let {} = {value}\n", writer.bind(if kind == Kind::Nat { Kind::Int } else { kind }));
    }
    for _ in 0..writer.rng.u8(1..3) * u8::from(traits.endings) {
        let ending = writer.pick(&["lose", "lose", "win", "win", "draw"]);
        let condition = writer.pick(&["$i == $c", "$i == 0", "$b and $i % 5 == 1", "$i == 1 and $i <= 1"]);
        let depth = writer.rng.u32(..2);
        *text += &format!("  {ending} if {}\n", writer.fill(condition, depth));
    }
    for index in 0..writer.rng.usize(1..=3).max(game.fields.len()) {
        *text += &rule(writer, &game, index, inner);
    }
    *text += "}\n";
    writer.scope.truncate(outer);
    writer.risky = false;
    game
}

/// Writes out a step for the field `name`: its binders, its guards and its results.
fn spell(writer: &mut Writer, game: &Game, name: &str, step: Step) -> (String, String, Vec<String>) {
    let has = |param: &str| game.settings.iter().any(|setting| setting.starts_with(param));
    let small = if has("m ") { "m".to_owned() } else { writer.pick(&["top", "1", "2", "2", "3", "5"]).to_owned() };
    let set = match has("amounts") {
        true => "amounts".to_owned(),
        false if writer.one_in(2) => "steps".to_owned(),
        false => format!("{{{}}}", writer.numbers(1..=4, 1, 7)),
    };
    let (first, second) = (writer.fresh(), writer.fresh());
    let write = |writer: &mut Writer, text: &str| {
        let text = text.replace('X', name).replace('K', &first).replace('J', &second);
        writer.fill(&text.replace('M', &small).replace('S', &set), 1)
    };
    let binders = write(writer, step.0);
    writer.scope.extend(step.0.contains('K').then(|| (first.clone(), Kind::Int)));
    let guards = write(writer, step.1);
    writer.scope.extend((step.0.contains('J') || step.1.contains('J')).then(|| (second.clone(), Kind::Int)));
    (binders, guards, step.2.iter().map(|result| write(writer, result)).collect())
}

/// One field shrinks. Those before it stay, and those after it take any bounded value, so only `cycles` makes cycles.
fn rule(writer: &mut Writer, game: &Game, index: usize, inner: Option<&Game>) -> String {
    let (outer, traits) = (writer.scope.len(), game.traits);
    let place = index % game.fields.len();
    let (name, kind) = &game.fields[place];
    let step = match () {
        () if traits.faulty && writer.one_in(3) => writer.pick(steps::faulty(*kind)),
        () if traits.splits && (index == 0 || writer.one_in(3)) => writer.pick(steps::splitting(*kind)),
        () => writer.pick(steps::shrinking(*kind)),
    };
    let (mut binders, mut guards, results) = spell(writer, game, name, step);
    if step.1.contains("X + $c") {
        guards += &format!(" if {name} > 0");
    }
    let amount = writer.scope.get(outer).map(|bound| bound.0.clone());
    if !traits.tidy && !traits.splits && writer.one_in(6) && !binders.is_empty() {
        binders += &format!(", {} in 0..1", writer.bind(Kind::Int));
    }
    if !traits.tidy && writer.one_in(2) {
        guards += &writer.fill(" if $b", 2);
    } else if *kind == Kind::Nat && writer.one_in(8) {
        guards += &format!(" if {name} {} {}", writer.pick(&["!=", "<", ">"]), writer.pick(&[2, 7, 40, 70]));
    }

    let mut fields: Vec<_> = game.fields.iter().map(|field| field.0.clone()).collect();
    for (other, (field, kind)) in game.fields.iter().enumerate().filter(|(other, _)| *other != place) {
        match &amount {
            Some(amount) if *kind == Kind::Nat && writer.one_in(3) => {
                let times = writer.pick(&["", "", "2 * "]);
                guards += &format!(" if 0 <= {times}{amount} <= {field}");
                fields[other] = format!("{field} - {times}{amount}");
            }
            Some(amount) if *kind == Kind::Nat && other > place && !traits.splits && writer.one_in(4) => {
                fields[other] =
                    writer.pick(&[format!("min({field} + abs({amount}), 14)"), format!("min(2 * abs({amount}), 9)")]);
            }
            _ if other > place && !traits.tidy && writer.one_in(3) => fields[other] = bounded(writer, field, *kind),
            _ => {}
        }
    }
    let mut parts = Vec::new();
    for result in results {
        fields[place] = if traits.cycles && writer.one_in(2) { bounded(writer, name, *kind) } else { result };
        let setting = game.settings.contains(&"m = $c") && !traits.tidy && writer.one_in(6);
        parts.push(format!("{}({}{})", game.name, fields.join(", "), if setting { ", m = m % 3 + 1" } else { "" }));
    }
    if let Some(inner) = inner.filter(|_| writer.one_in(2)) {
        let other = if writer.one_in(4) { writer.fill("Nim($i % 3)", 1) } else { part(writer, inner, 3) };
        parts.truncate(usize::from(traits.splits));
        parts.push(other);
    }
    let target = match parts.len() {
        0 => "empty".to_owned(),
        _ if traits.tidy || !writer.one_in(4) => parts.join(" + "),
        _ => {
            let form =
                writer.pick(&["sum([@])", "if $b then sum([@]) else empty", "empty + sum(part for part in [@])"]);
            writer.fill(form, 1).replace('@', &parts.join(", "))
        }
    };
    writer.scope.truncate(outer);
    let binders = if binders.is_empty() { binders } else { format!("({binders})") };
    format!("  move m{index}{binders} {guards} -> {target}\n")
}

fn bounded(writer: &mut Writer, field: &str, kind: Kind) -> String {
    let template = writer.pick(steps::bounded(kind)).replace('X', field);
    writer.fill(&template, 1)
}

/// A game with a `same as` that is true.
fn with_shortcut(writer: &mut Writer, text: &mut String) -> Game {
    let kinds = writer.pick(&[&[Kind::Nat, Kind::Nat][..], &[Kind::List], &[Kind::Board], &[Kind::Board]]);
    let fields: Vec<_> = ["n", "p"].into_iter().map(str::to_owned).zip(kinds.iter().copied()).collect();
    let splits = writer.one_in(3);
    let game = Game {
        name: "G".to_owned(),
        fields,
        settings: Vec::new(),
        traits: Traits { splits, tidy: true, ..Traits::default() },
    };
    *text += &heading(writer, "G", &game.fields, "nat");
    let step = |writer: &mut Writer, field: &str| {
        let choices = if splits { steps::splitting(Kind::Nat) } else { steps::shrinking(Kind::Nat) };
        let sound = |step: &&Step| !step.0.is_empty() && !step.1.contains('$');
        let step = writer.pick(&choices.iter().filter(sound).copied().collect::<Vec<_>>());
        spell(writer, &game, field, step)
    };
    match kinds[0] {
        Kind::Nat => {
            *text += writer.pick(&["  same as G(p, n) if n > p\n", "  same as G(max(n, p), min(n, p))\n"]);
            let (binders, guards, results) = step(writer, "@");
            for (field, form) in [("n", "G(#, p)"), ("p", "G(n, #)")] {
                let parts: Vec<_> = results.iter().map(|result| form.replace('#', result)).collect();
                *text += &format!("  move {field}({binders}) {guards} -> {}\n", parts.join(" + ")).replace('@', field);
            }
            *text += writer.pick(&[
                "",
                "  move both(k in 1..min(n, p)) -> G(n - k, p - k)\n",
                "  lose if n == 1 and p == 1\n",
            ]);
        }
        Kind::List => {
            let shortcuts = [
                "G(sort(n))",
                "G(reverse(sort(n)))",
                "G([x for x in n if x > 0])",
                "sum(G([x]) for x in n) if len(n) > 1",
            ];
            *text += &format!("  same as {}\n", writer.pick(&shortcuts));
            let (binders, guards, results) = step(writer, "n[at]");
            let target = format!("G(n[..<at] + [{}] + n[at + 1..])", results.join(", "));
            *text += &format!("  move one(at in 0..<len(n), {binders}) {guards} -> {target}\n");
        }
        _ => {
            let shortcuts = [
                "sum(G(shape(piece)) for piece in regions(n))",
                "G(shape(n))",
                "sum(G(piece) for piece in regions(n))",
            ];
            *text += &format!("  same as {}\n", writer.pick(&shortcuts));
            *text += writer.pick(&[
                "  move two((r, c) in n, o in [(r, c + 1), (r + 1, c)]) if o in n -> G(n - {(r, c), o})\n",
                "  move cross((r, c) in n) -> G(n - {(r, c), (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)})\n",
                "  move bend((r, c) in n, i in {-1, 1}, j in {-1, 1}) let l = {(r, c), (r + i, c), (r, c + j)} if l <= n -> G(n - l)\n",
                "  move bar((r, c) in n, (i, j) in [(0, 1), (1, 0)], k in 1..3) let l = {(r + i * t, c + j * t) for t in 0..<k} if l <= n -> G(n - l)\n",
            ]);
        }
    }
    *text += "}\n";
    game
}

/// A graph on the vertices 0 to 7, with or without cycles, behind a game so that any number names a vertex.
fn graph(writer: &mut Writer, text: &mut String) -> Game {
    let cycles = !writer.one_in(3);
    *text += "graph Map {\n  0\n";
    for vertex in 1..8 {
        *text += &format!("  {vertex} -> {}\n", writer.numbers(1..=3, 0, if cycles { 7 } else { vertex - 1 }));
    }
    *text += "}\nfn G(n) = Map(n % 8)\n";
    let traits = Traits { cycles, splits: true, ..Traits::default() };
    Game { name: "G".to_owned(), fields: vec![("n".to_owned(), Kind::Nat)], settings: Vec::new(), traits }
}

/// A game whose value is that of one expression, so that a slip in evaluating it cannot hide behind a mex.
fn probe(writer: &mut Writer, mut program: String) -> Sample {
    let mut game =
        Game { name: "G".to_owned(), fields: random_fields(writer), settings: Vec::new(), traits: Traits::default() };
    let outer = writer.scope.len();
    let nat = writer.pick(&["nat", "int"]);
    program += &heading(writer, "G", &game.fields, nat).replace(") {", ", heap) {");
    if writer.one_in(2) {
        let (kind, ty, setting) = writer.pick(&[
            (Kind::Int, "int = 2", "w = $i"),
            (Kind::List, "[int] = [1, 2]", "w = $l"),
            (Kind::Set, "{int} = {1, 2}", "w = $s"),
            (Kind::Board, "board = grid(2, 2)", "w = $d"),
            (Kind::Text, "str = \"ab\"", "w = $t"),
        ]);
        program += &format!("  param w: {ty}\n");
        writer.scope.push(("w".to_owned(), kind));
        game.settings.push(setting);
    }
    writer.risky = writer.one_in(2);
    // The moves stay within the game, since native code leaves a move to another game to the interpreter.
    let fields: String = game.fields.iter().map(|field| format!("{}, ", field.0)).collect();
    program += &writer.fill("  let value = $i % 23\n", 4);
    program += &format!("  move down(v in 0..<(if heap == 23 then value else heap)) -> G({fields}v)\n}}\n");
    writer.scope.truncate(outer);
    writer.risky = false;
    let large = |writer: &mut Writer| match game.fields.iter().all(|field| field.1 == Kind::Nat) && writer.one_in(4) {
        true => writer.pick(&[300, 70_000, 5_000_000_000, i64::MAX]),
        false => 9,
    };
    let sizes: Vec<_> = (0..6).map(|_| large(writer)).collect();
    let start = |size| {
        let fields = game.fields.iter().map(|field| value(writer, field.1, size)).chain(["23".to_owned()]).collect();
        call(writer, &game, fields)
    };
    let positions = sizes.into_iter().map(start).collect();
    Sample { program, positions, families: Vec::new() }
}
