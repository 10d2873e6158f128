//! Long ranges of moves with linear guards and targets, which native code solves for their bounds and folds in runs.
//! The reference is the interpreter, since these tables are too large for the plain search.

use grundy::ErrorKind;

use super::expressions::{Kind, Writer};
use super::seeds;
use crate::support::{Driver, fast_modes};

/// `F` is the field that shrinks and `O` any field, `k` is the binder, and `m` a `param`.
const RANGES: [&str; 9] =
    ["1..F", "1..F", "0..<F", "1..<F", "-F..F", "1..F / 2", "1..min(F, O + m)", "$c..F + O", "F / 3..F - m"];
const TARGETS: [&str; 13] = [
    "F - k",
    "F - k",
    "F - k",
    "k",
    "F - 2 * k",
    "F - m * k",
    "F - k - m",
    "max(0, F - k - $c)",
    "abs(F - 2 * k)",
    "min(k, F - k)",
    "k * (O % 3)",
    "(if k > O then k else F - k)",
    "F + k",
];
const SIDE_TARGETS: [&str; 10] =
    ["O", "O", "O", "O - k", "O + k", "O - m * k", "k", "min(2 * k, F - k)", "max(O - k, 0)", "min(O, k)"];
const GUARDS: [&str; 9] = [
    "k $o O",
    "2 * k $o F",
    "k $o F - k + m",
    "k * m $o O + $c",
    "not (k $o $c)",
    "k < $c or k > F - $c",
    "O - 20 <= k <= O",
    "F % 3 != 0",
    "not ($c < k < O)",
];

fn game(writer: &mut Writer, fields: &[&str], size: u32, splits: bool) -> String {
    let is_signed = !splits && writer.one_in(6);
    let (low, ty) = if is_signed { (-5, ": int") } else { (0, "") };
    let declared: Vec<_> = fields.iter().map(|field| format!("{field}{ty}")).collect();
    let mut text = format!("game G({}) {{\n  param m = 1\n", declared.join(", "));
    writer.scope = fields.iter().map(|field| (field.to_string(), Kind::Nat)).collect();
    if writer.one_in(4) {
        let ending = writer.pick(&["lose if $i == 1 and # == 1", "lose if # == $c + 9", "win if # % 11 == $c"]);
        text += &format!("  {}\n", writer.fill(&ending.replace('#', fields[0]), 0));
    }
    let cycles = !splits && writer.one_in(5);
    for index in 0..fields.len() + writer.rng.usize(..2) {
        let place = index % fields.len();
        let spell = |writer: &mut Writer, forms: &[&str], other: &str| {
            let form = writer.pick(forms).replace('F', fields[place]).replace('O', other);
            writer.fill(&form, 0)
        };
        let other = writer.pick(fields);
        text += &format!("  move m{index}(k in {})", spell(writer, &RANGES, other));
        if writer.one_in(2) {
            text += &format!(" if {}", spell(writer, &GUARDS, other));
        }
        let mut parts = Vec::new();
        for part in 0..if splits && (index == 0 || writer.one_in(2)) { 2 } else { 1 } {
            let mut values = Vec::new();
            for (at, field) in fields.iter().enumerate() {
                let value = match () {
                    () if at == place && part == 1 => spell(writer, &["k", "k", "k - 1", "max(0, k - 2)"], other),
                    () if at == place => spell(writer, &TARGETS, other),
                    () if splits && !writer.one_in(4) => field.to_string(),
                    () => spell(writer, &SIDE_TARGETS, field),
                };
                let bound = match () {
                    () if cycles || at > place => format!("<= {size}"),
                    () if at == place => format!("< {field}"),
                    () => format!("<= {field}"),
                };
                if value != *field {
                    text += &format!(" let t{part}{at} = {value} if {low} <= t{part}{at} {bound}");
                }
                values.push(if value == *field { value } else { format!("t{part}{at}") });
            }
            parts.push(format!("G({})", values.join(", ")));
        }
        text += &format!(" -> {}\n", parts.join(" + "));
    }
    text + "}\n"
}

#[test]
fn native_runs_of_moves_agree_with_the_interpreter() {
    let (mut values, mut refusals) = (0, 0);
    for seed in seeds(0..20) {
        let writer = &mut Writer::new(seed);
        let (fields, size): (&[&str], u32) =
            writer.pick(&[(&["a"][..], 280), (&["a", "b"], 30), (&["a", "b"], 24), (&["a", "b", "c"], 7)]);
        let splits = writer.one_in(3);
        let program = game(writer, fields, size, splits);
        let mut drivers = fast_modes().map(|mode| Driver::new(mode.1));
        drivers.iter_mut().for_each(|driver| drop(driver.output(&program)));
        // A sum with a cycle or an ending may need its whole graph, so a game that splits is asked only for values.
        let queries: &[&str] = if splits { &["sg(@)"] } else { &["sg(@)", "outcome(@)", "outcome(misere(@))"] };
        // Only the first few settings are compiled in.
        for m in 1..=if writer.one_in(4) { 5 } else { 1 } {
            for query in queries {
                let mut clauses = String::new();
                for field in fields {
                    let scattered = format!("[{}]", writer.numbers(6..=6, 0, size.into()));
                    let range = writer.pick(&[format!("2..{size}"), format!("reverse(2..{size})"), scattered]);
                    clauses += &format!(" for {field} in {range}");
                }
                let question =
                    format!("[{}{clauses}]", query.replace('@', &format!("G({}, m = {m})", fields.join(", "))));
                let question = match writer.one_in(2) && *query == "sg(@)" {
                    true => format!("table G({}, m = {m}){clauses}", fields.join(", ")),
                    false => question,
                };
                let [default, tiny, wanted] = drivers.each_mut().map(|driver| {
                    let result = driver.run(&question).map_err(|error| error.kind());
                    result.map(|_| driver.host.json[0].get("rows").unwrap_or(&driver.host.json[0]).clone())
                });
                assert!(default == wanted && tiny == wanted, "seed {seed}:\n{program}{question}");
                match wanted {
                    Ok(_) => values += 1,
                    // A decided position has no SG value, and one on a cycle may have none.
                    Err(ErrorKind::Program) if *query == "sg(@)" => refusals += 1,
                    Err(kind) => panic!("seed {seed}, {kind:?}:\n{program}{question}"),
                }
            }
        }
    }
    assert!(values > 2 * refusals, "{values} values and {refusals} refusals");
}
