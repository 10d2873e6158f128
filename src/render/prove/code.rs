//! A proved pattern as functions in Python and in C++.

use crate::budget::Budget;
use crate::error::Result;
use crate::proof::{Machine, Numeration};
use crate::render::layout::{fill, joined, printable};
use crate::report::Proving;

/// What both languages need.
struct Code {
    /// Safe within a comment that goes on after it.
    family: String,
    /// Safe as names.
    names: Vec<String>,
    numeration: Numeration,
    outcomes: Machine,
    values: Option<Machine>,
}

impl Code {
    fn new(proving: &Proving, budget: &Budget) -> Result<Code> {
        let (pattern, mut names) = (proving.pattern()?, proving.variables.clone());
        // A lower-case letter with digits after it is a keyword in neither language, and none of the names used here.
        let is_safe = |name: &String| {
            name.starts_with(|first: char| first.is_ascii_lowercase())
                && name.bytes().skip(1).all(|byte| byte.is_ascii_digit())
        };
        let mut family = proving.title();
        if !names.iter().all(is_safe) {
            family += &format!(", where v1, v2, ... are {}", names.join(", "));
            names = (1..=names.len()).map(|number| format!("v{number}")).collect();
        }
        let family = printable(&family).chars().map(|own| if own.is_ascii() { own } else { '?' }).collect();
        let (outcomes, values) = (pattern.outcome_machine(budget)?, pattern.value_machine(budget)?);
        Ok(Code { family, names, numeration: pattern.numeration, outcomes, values })
    }

    fn header(&self, comment: &str) -> String {
        let (family, digits) = (&self.family, self.numeration.name());
        format!(
            "{comment} Written by grundy's `prove`. An automaton reads the {digits} digits, the most significant first.\n\
             {comment} The answers are proved for this family, and mean nothing outside it:\n{comment} `{family}`\n"
        )
    }
}

/// The items in lines of a table.
fn items(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    fill("    ", items.into_iter().map(|item| format!("{item},")), 116)
}

fn rows(machine: &Machine, [open, close]: [char; 2]) -> String {
    items(machine.next.iter().map(|row| format!("{open}{}{close}", joined(row, ","))))
}

fn flags(machine: &Machine, label: u64) -> String {
    items(machine.labels.iter().map(|&own| u8::from(own == label)))
}

pub fn python(proving: &Proving, budget: &Budget) -> Result<String> {
    let code = Code::new(proving, budget)?;
    let (radix, names, weights) = (code.numeration.radix(), code.names.join(", "), code.numeration.weights());
    let ([p, q], parameters) =
        (code.numeration.recurrence(), joined(code.names.iter().map(|name| format!("{name}: int")), ", "));
    let mut text = code.header("#")
        + &format!(
            "
_NEXT = [\n{}\n]
_WINS = [\n{}\n]


def _letters(numbers: list[int], spare: int) -> list[tuple[int, int]]:
    weights = [{}, {}]
    while len(weights) < spare + 2 or weights[-spare - 1] <= max(numbers):
        weights.append({p} * weights[-1] + {q} * weights[-2])
    letters = []
    for weight in reversed(weights):
        letters.append((sum(number // weight * {radix}**place for place, number in enumerate(numbers)), weight))
        numbers = [number % weight for number in numbers]
    return letters


def wins({parameters}) -> bool:
    state = 0
    for letter, _ in _letters([{names}], 0):
        state = _NEXT[state][letter]
    return _WINS[state] == 1
",
            rows(&code.outcomes, ['[', ']']),
            flags(&code.outcomes, 2),
            weights[0],
            weights[1]
        );
    if let Some(values) = &code.values {
        text += &format!(
            "

_SG_NEXT = [\n{}\n]
_SG_ACCEPTS = [\n{}\n]


def sg({parameters}) -> int:
    # The automaton also reads the value, so each of its digits is tried. It is -1 where there is none.
    reached = {{0: 0}}
    for letter, weight in _letters([{names}], len(_SG_NEXT)):
        reached = {{
            _SG_NEXT[state][letter + digit * {}]: value + digit * weight
            for state, value in reached.items()
            for digit in range({radix})
        }}
    return next((value for state, value in reached.items() if _SG_ACCEPTS[state]), -1)
",
            rows(values, ['[', ']']),
            flags(values, 1),
            code.outcomes.next[0].len()
        );
    }
    Ok(text)
}

pub fn cpp(proving: &Proving, budget: &Budget) -> Result<String> {
    let code = Code::new(proving, budget)?;
    let (radix, names, count, letters) =
        (code.numeration.radix(), code.names.join(", "), code.names.len(), code.outcomes.next[0].len());
    let weights: Vec<_> =
        code.numeration.weights().iter().take_while(|&&weight| weight <= i128::from(i64::MAX)).collect();
    let (last, parameters) =
        (weights.len() - 1, joined(code.names.iter().map(|name| format!("long long {name}")), ", "));
    let mut text = code.header("//")
        + &format!(
            "
namespace proof {{
static const long long WEIGHTS[] = {{\n{}\n}};
static const int NEXT[][{letters}] = {{\n{}\n}};
static const bool WINS[] = {{\n{}\n}};

// Takes the digits at this place off the numbers.
inline int letter(long long (&numbers)[{count}], int place) {{
    int result = 0;
    for (int index = {count} - 1; index >= 0; --index) {{
        result = result * {radix} + static_cast<int>(numbers[index] / WEIGHTS[place]);
        numbers[index] %= WEIGHTS[place];
    }}
    return result;
}}
}}  // namespace proof

inline bool wins({parameters}) {{
    long long numbers[] = {{{names}}};
    int state = 0;
    for (int place = {last}; place >= 0; --place) state = proof::NEXT[state][proof::letter(numbers, place)];
    return proof::WINS[state];
}}
",
            items(weights),
            rows(&code.outcomes, ['{', '}']),
            flags(&code.outcomes, 2)
        );
    if let Some(values) = &code.values {
        let states = values.labels.len();
        text += &format!(
            "
namespace proof {{
static const int SG_NEXT[][{}] = {{\n{}\n}};
static const bool SG_ACCEPTS[] = {{\n{}\n}};
}}  // namespace proof

// The automaton also reads the value, so each of its digits is tried. It is -1 where there is none that fits.
inline long long sg({parameters}) {{
    long long numbers[] = {{{names}}}, reached[{states}] = {{0}}, next[{states}];
    for (int state = 1; state < {states}; ++state) reached[state] = -1;
    for (int place = {last}; place >= 0; --place) {{
        const int letter = proof::letter(numbers, place);
        const long long weight = proof::WEIGHTS[place];
        for (long long& value : next) value = -1;
        for (int state = 0; state < {states}; ++state) {{
            if (reached[state] < 0) continue;
            for (int digit = 0; digit < {radix} && digit <= ({} - reached[state]) / weight; ++digit)
                next[proof::SG_NEXT[state][letter + digit * {letters}]] = reached[state] + digit * weight;
        }}
        for (int state = 0; state < {states}; ++state) reached[state] = next[state];
    }}
    for (int state = 0; state < {states}; ++state)
        if (proof::SG_ACCEPTS[state] && reached[state] >= 0) return reached[state];
    return -1;
}}
",
            letters * radix,
            rows(values, ['{', '}']),
            flags(values, 1),
            i64::MAX
        );
    }
    Ok(text)
}
