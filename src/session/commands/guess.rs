//! `guess`: formulas that fit a family, and go on fitting beyond its range.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::prove::{differences, pattern_of, varies};
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Flow, code_of};
use crate::guess::{Formula, Input, Sample, find, find_recurrence};
use crate::ir::{Clause, Command, Expr, ExprKind, Family, Query, Type, Variable};
use crate::report::{Guess, Guesses, Quantity};
use crate::session::Context;
use crate::value::{Brief, Outcome, Value};

const MOST_VARIABLES: usize = 6;
const MOST_FEATURES: usize = 12;

/// How many times as long the ranges are made, in turn.
const STRETCHES: [i64; 6] = [2, 4, 11, 40, 150, 500];

/// The ranges are not stretched to hold more members than this.
const MOST_STRETCHED: usize = 70_000;

/// They are stretched past tenfold only while that has taken fewer steps than this.
const FEW_STEPS: u64 = 2_000_000;

const STEPS_BEYOND: u64 = 50_000_000;

/// For one search for a formula. It takes a few seconds.
const STEPS_TO_FIT: u64 = 70_000_000;

/// The effort for a proof of each guess, as `with states` gives it.
const STATES_FOR_PROOF: usize = 200;

/// By the values of the family's variables. Those of the range come first.
type Samples = IndexMap<Vec<Value>, Sample, FxBuildHasher>;

struct Guesser<'a> {
    family: &'a Family,
    /// What a formula may use: the int variables, the list variables, and the user's features.
    inputs: Vec<Expr>,
    names: Vec<String>,
    kinds: Vec<Input>,
    looks_beyond: bool,
    report: Guesses,
}

pub fn run(context: &mut Context, command: &Command) -> Result<()> {
    let family = &command.family;
    check(command)?;
    let mut guesser = Guesser::new(context, command)?;
    // A guess made from the user's formula would only repeat it.
    let mut has_formula = false;
    family.item.walk(&mut |inner| match &inner.kind {
        ExprKind::Build(build) | ExprKind::Heaps(build) => has_formula |= context.solver.reach(build.game).has_formula,
        ExprKind::Call(..) | ExprKind::Global(_) => {
            has_formula |= (0..context.program.games.len()).any(|game| context.solver.reach(game).has_formula);
        }
        _ => {}
    });
    if has_formula {
        context.without_claims(|context| guesser.guess_all(context))
    } else {
        guesser.guess_all(context)
    }?;
    context.emit(guesser.report)
}

fn named(names: &[String], values: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    names.iter().zip(values).map(|(name, x)| format!("{name} = {}", Brief(x, 60))).collect::<Vec<_>>().join(", ")
}

fn calls(formula: &str, name: &str) -> bool {
    let words = formula.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.filter_map(|word| word.strip_suffix('(')).any(|called| called == name)
}

fn holds(expr: &Expr, is_sought: impl Fn(&ExprKind) -> bool) -> bool {
    let mut found = false;
    expr.walk(&mut |inner| found |= is_sought(&inner.kind));
    found
}

fn kind_of(ty: &Type) -> Option<Input> {
    match ty {
        Type::Int => Some(Input::Number),
        Type::Bool => Some(Input::Truth),
        _ => (ty.item()? == Type::Int).then_some(Input::List),
    }
}

fn check(Command { family, features, .. }: &Command) -> Result<()> {
    let mut parts = family.clauses.iter().map(Clause::expr).chain([&family.item]).chain(features);
    let unusable = family.variables.iter().find(|variable| features.is_empty() && kind_of(&variable.ty).is_none());
    let example = "write `guess G(0..60)`, or `guess G(xs) for xs in product([0..5] * 3)`";
    let (fault, hint) = if parts.any(|part| holds(part, |kind| matches!(kind, ExprKind::Input(_)))) {
        let fault = "`guess` goes through its family more than once, so the family cannot read input";
        (fault.to_owned(), "read into a `let` first".to_owned())
    } else if let Some(Variable { name, ty, .. }) = unusable {
        let hint = format!("offer numbers that describe it, as in `guess ... using f({name}), h({name})`");
        (format!("a formula uses ints and lists of ints, but `{name}` is {ty}"), hint)
    } else if family.variables.is_empty() {
        ("`guess` needs a family, but nothing varies here".to_owned(), example.to_owned())
    } else if family.variables.len() > MOST_VARIABLES {
        (format!("`guess` takes at most {MOST_VARIABLES} variables"), example.to_owned())
    } else if features.len() > MOST_FEATURES {
        (format!("`guess` takes at most {MOST_FEATURES} features"), "try the likeliest first".to_owned())
    } else {
        return Ok(());
    };
    Err(Error::new(fault).at(family.span).with_hint(hint))
}

impl<'a> Guesser<'a> {
    fn new(context: &mut Context, command: &'a Command) -> Result<Guesser<'a>> {
        let family = &command.family;
        let variables = family.variables.iter().map(|variable| variable.name.clone()).collect();
        let report = Guesses { family: context.sources.text(family.span).to_owned(), variables, ..Guesses::default() };
        let looks_beyond = context.setting(command, "beyond")?.is_none_or(|beyond| beyond.as_bool());
        let (inputs, names, kinds) = Default::default();
        let mut guesser = Guesser { family, inputs, names, kinds, looks_beyond, report };
        let mut add = |input: Expr, name: &str, kind: Input| {
            guesser.inputs.push(input);
            guesser.names.push(name.to_owned());
            guesser.kinds.push(kind);
        };
        let (ints, others): (Vec<_>, Vec<_>) = family.variables.iter().partition(|variable| variable.ty == Type::Int);
        for Variable { name, slot, ty } in ints.into_iter().chain(others) {
            let Some(kind) = kind_of(ty) else { continue };
            let input = Expr { kind: ExprKind::Local(*slot), ty: ty.clone(), span: family.span };
            add(input, name, if kind == Input::Number { Input::Variable } else { kind });
        }
        for feature in &command.features {
            let kind = kind_of(&feature.ty).expect("the checker has seen to it");
            add(feature.clone(), context.sources.text(feature.span), kind);
        }
        Ok(guesser)
    }

    fn guess_all(&mut self, context: &mut Context) -> Result<()> {
        let item = &self.family.item;
        let quantity = match (&item.ty, &item.kind) {
            (Type::Position | Type::Outcome, _) | (_, ExprKind::Query(Query::Wins, _)) => Quantity::Wins,
            (_, ExprKind::Query(Query::Sg, _)) => Quantity::Sg,
            _ => Quantity::Value,
        };
        let mut samples = Samples::default();
        let mut fallback = None;
        if item.ty == Type::Position && self.collect(context, None, Quantity::Sg, &mut samples)? {
            self.report.members = samples.len();
            self.look_beyond(context, Quantity::Sg, &mut samples)?;
            fallback = self.guess(context, Quantity::Sg, &samples, None)?.map(|sg| sg.is_not_zero());
            samples.values_mut().for_each(|sample| sample.value = (sample.value != 0).into());
        } else {
            samples.clear();
            self.collect(context, None, quantity, &mut samples)?;
            self.report.members = samples.len();
        }
        if fallback.is_none() {
            self.look_beyond(context, quantity, &mut samples)?;
        }
        if self.guess(context, quantity, &samples, fallback)?.is_none() {
            self.report.clash = self.clash(&samples);
        }
        Ok(())
    }

    fn guess(
        &mut self,
        context: &mut Context,
        of: Quantity,
        samples: &Samples,
        fallback: Option<Formula>,
    ) -> Result<Option<Formula>> {
        let given = self.report.members.min(samples.len());
        let is_truth = of == Quantity::Wins || self.family.item.ty == Type::Bool;
        let first = |count| samples.values().take(count).cloned().collect();
        let fit = |count, known| find(first(count), &self.kinds, is_truth, known, context.budget(), STEPS_TO_FIT);
        let guess = |formula| Guess { of, formula, beyond: samples.len() - given, ..Guess::default() };
        let formula = match fit(samples.len(), fallback)? {
            None if given < samples.len() => fit(given, None)?,
            found => found,
        };
        let fails = |formula: &Formula| samples.iter().find(|(_, own)| formula.at(&own.point) != Some(own.value));
        let failure = formula.as_ref().and_then(fails);
        if (formula.is_none() || failure.is_some())
            && self.kinds[0] == Input::Variable
            && self.family.variables.len() == 1
        {
            let found = find_recurrence(first(samples.len()), is_truth, context.budget())?;
            let is_free = |name: &String| context.program.functions.iter().all(|own| own.name != *name);
            let mut names = (0..).map(|marks| format!("{}{}", if is_truth { "w" } else { "g" }, "_".repeat(marks)));
            let (name, returns) = (names.find(is_free).unwrap_or_default(), if is_truth { "bool" } else { "int" });
            if let Some(found) = found {
                self.report.recurrences.push(guess(found.definition(&name, &self.names, returns)));
                return Ok(None);
            }
        }
        let Some(formula) = formula else { return Ok(None) };
        let mut guess = Guess { safe_exponent: formula.safe_exponent(), ..guess(formula.text(&self.names)) };
        if let Some((member, _)) = failure {
            self.report.refuted.push(Guess { counterexample: Some(named(&self.report.variables, member)), ..guess });
            return Ok(None);
        }
        self.note_hidden_built_ins(context, &formula, &guess.formula);
        self.prove(context, &formula, &mut guess)?;
        self.report.found.push(guess);
        Ok(Some(formula))
    }

    fn prove(&self, context: &mut Context, formula: &Formula, guess: &mut Guess) -> Result<()> {
        // The text is proved apart from the program, where the user's own names would mean something else.
        let is_own = |kind: &ExprKind| matches!(kind, ExprKind::Call(..) | ExprKind::Global(_) | ExprKind::Build(_));
        if !self.looks_beyond
            || context.solver.is_plain
            || self.family.variables.iter().any(|variable| variable.ty != Type::Int)
            || self.inputs.iter().enumerate().any(|(at, input)| formula.uses(at) && holds(input, is_own))
        {
            return Ok(());
        }
        let (query, names) = (if guess.of == Quantity::Sg { Query::Sg } else { Query::Wins }, &self.report.variables);
        let Some(pattern) = pattern_of(context, self.family, query, STATES_FOR_PROOF)? else { return Ok(()) };
        let differences = differences(context, &pattern, names, &guess.formula)?;
        guess.is_proved = differences == Some(None);
        guess.counterexample = differences.flatten().and_then(|points| Some(named(names, points.first()?)));
        Ok(())
    }

    fn note_hidden_built_ins(&self, context: &mut Context, formula: &Formula, text: &str) {
        let without_features = formula.text(&vec![String::new(); self.names.len()]);
        for name in context.program.functions.iter().map(|function| &function.name) {
            let is_noted = self.report.found.iter().any(|earlier| calls(&earlier.formula, name));
            if calls(text, name) && calls(&without_features, name) && !is_noted {
                let message = format!("`{name}` in this guess is the built-in, which your function `{name}` hides");
                let note = Error::of_kind(ErrorKind::Note, message).at(self.family.span);
                context.remark(note.with_hint("rename your function before you paste the formula"));
            }
        }
    }

    /// Whether some variable is known to a formula only through the features.
    fn has_hidden_variable(&self) -> bool {
        self.family.variables.iter().any(|variable| kind_of(&variable.ty).is_none())
    }

    /// Two members with different values that the inputs do not tell apart.
    fn clash(&self, samples: &Samples) -> Option<[String; 2]> {
        let mut met = FxHashMap::default();
        samples.iter().filter(|_| self.has_hidden_variable()).find_map(|(member, Sample { point, value })| {
            let (other, known) = *met.entry(&point[..point.len() - 1]).or_insert((member, value));
            (known != value).then(|| [other, member].map(|own| named(&self.report.variables, own)))
        })
    }

    /// Adds the samples of the family, or of a `longer` one, and says whether each member has one.
    fn collect(
        &mut self,
        context: &mut Context,
        longer: Option<&Family>,
        of: Quantity,
        samples: &mut Samples,
    ) -> Result<bool> {
        let flow = context.each_member(longer.unwrap_or(self.family), |context, variables, item| {
            let item = match item {
                _ if samples.contains_key(variables) => return Ok(Flow::Continue),
                _ if longer.is_some() && samples.len() >= MOST_STRETCHED => return Ok(Flow::Stop),
                Value::Position(position) if of == Quantity::Sg => match context.solver.try_sg(&position)? {
                    Some(value) => Value::Int(value),
                    None => return Ok(Flow::Stop),
                },
                Value::Position(position) => Value::Outcome(context.solver.outcome(&position)?),
                other => other,
            };
            self.report.has_draws |= matches!(item, Value::Outcome(Outcome::D));
            let value = if let Value::Outcome(outcome) = item { (outcome == Outcome::N).into() } else { code_of(item) };
            let mut sample = Sample { point: vec![0; self.inputs.len()], value };
            for (at, input) in self.inputs.iter().enumerate() {
                let input = context.eval(input)?;
                if self.kinds[at] == Input::List {
                    context.budget().reserve::<i64>(input.len().try_into().unwrap_or(usize::MAX))?;
                    sample.set_list(at, input.items().map(|item| item.as_int()));
                } else {
                    sample.point[at] = code_of(input);
                }
            }
            // Members that look alike are still so many pieces of evidence.
            sample.point.extend(self.has_hidden_variable().then_some(samples.len() as i64));
            samples.insert(variables.to_vec(), sample);
            Ok(Flow::Continue)
        })?;
        Ok(flow == Flow::Continue)
    }

    /// Adds the members of longer ranges while they are cheap. The user did not ask for them, so one that fails only
    /// ends the look.
    fn look_beyond(&mut self, context: &mut Context, of: Quantity, samples: &mut Samples) -> Result<()> {
        let (world, members) = (context.world.clone(), self.report.members);
        if !self.looks_beyond || members == 0 {
            return Ok(());
        }
        let started = world.budget.steps();
        let looked = world.budget.ration(world.budget.spare(STEPS_BEYOND), || {
            for times in STRETCHES {
                let (family, ranges) = stretched(context, self.family, times)?;
                if ranges == 0
                    || members as f64 * (times as f64).powi(ranges) > MOST_STRETCHED as f64
                    || times > 11 && world.budget.steps() - started > FEW_STEPS
                    || !self.collect(context, Some(&family), of, samples)?
                {
                    break;
                }
            }
            Ok(())
        });
        looked.or_else(|_: Error| {
            context.solver.release_memory();
            world.budget.check()
        })
    }
}

/// The family with each range that has a fixed end made `times` as long, and how many of those there are.
fn stretched(context: &mut Context, family: &Family, times: i64) -> Result<(Family, i32)> {
    let mut fixed = |expr: &Expr| {
        if varies(expr, family) { Ok(None) } else { context.eval(expr).map(|value| Some(value.as_int())) }
    };
    let (mut clauses, mut ranges) = (family.clauses.clone(), 0);
    for clause in &mut clauses {
        if let Clause::For(_, Expr { kind: ExprKind::Range(bounds), .. }) = clause
            && let Some(end) = &mut bounds.end
            && let Some(last) = fixed(end)?
        {
            let length = last.saturating_sub(fixed(&bounds.start)?.unwrap_or(0)).saturating_add(1);
            end.kind = ExprKind::Int(last.saturating_add(length.max(0).saturating_mul(times - 1)));
            ranges += 1;
        }
    }
    Ok((Family { variables: family.variables.clone(), clauses, item: family.item.clone(), span: family.span }, ranges))
}
