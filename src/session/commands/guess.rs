//! `guess`: formulas that fit a family, and go on fitting beyond its range.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::prove::{differences, pattern_of, varies};
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Flow, code_of};
use crate::guess::{Formula, Sample, find};
use crate::ir::{Clause, Command, Expr, ExprKind, Family, Query, Type};
use crate::report::{Guess, Guesses, Quantity};
use crate::session::Context;
use crate::value::{Outcome, Value};

const MOST_VARIABLES: usize = 6;

/// How many times as long the ranges are made, in turn.
const STRETCHES: [i64; 6] = [2, 4, 11, 40, 150, 500];

/// The ranges are not stretched to hold more members than this.
const MOST_STRETCHED: f64 = 70_000.0;

/// They are stretched past tenfold only while that has taken fewer steps than this.
const FEW_STEPS: u64 = 2_000_000;

const STEPS_BEYOND: u64 = 50_000_000;

/// The effort for a proof of each guess, as `with states` gives it.
const STATES_FOR_PROOF: usize = 200;

type Samples = IndexSet<Sample, FxBuildHasher>;

struct Guesser<'a> {
    family: &'a Family,
    looks_beyond: bool,
    report: Guesses,
}

pub fn run(context: &mut Context, command: &Command) -> Result<()> {
    let family = &command.family;
    check_variables(family)?;
    let mut reads = false;
    for expr in family.clauses.iter().map(Clause::expr).chain([&family.item]) {
        expr.walk(&mut |inner| reads |= matches!(inner.kind, ExprKind::Input(_)));
    }
    if reads {
        let error = Error::new("`guess` goes through its family more than once, so the family cannot read input");
        return Err(error.at(family.span).with_hint("read into a `let` first"));
    }
    let variables = family.variables.iter().map(|variable| variable.name.clone()).collect();
    let report = Guesses { family: context.sources.text(family.span).to_owned(), variables, ..Guesses::default() };
    let looks_beyond = context.setting(command, "beyond")?.is_none_or(|beyond| beyond.as_bool());
    let mut guesser = Guesser { family, looks_beyond, report };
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
    for guess in guesser.report.found.iter_mut().filter(|_| looks_beyond) {
        let (query, names) =
            (if guess.of == Quantity::Sg { Query::Sg } else { Query::Wins }, &guesser.report.variables);
        let Some(pattern) = pattern_of(context, family, query, STATES_FOR_PROOF)? else { continue };
        let differences = differences(context, &pattern, names, &guess.formula)?;
        guess.is_proved = differences == Some(None);
        guess.counterexample = differences.flatten().and_then(|points| Some(named(names, points.first()?)));
    }
    for name in context.program.functions.iter().map(|function| &function.name) {
        if guesser.report.found.iter().any(|guess| calls(&guess.formula, name)) {
            let message = format!("`{name}` in this guess is the built-in, which your function `{name}` hides");
            let note = Error::of_kind(ErrorKind::Note, message).at(family.span);
            context.remark(note.with_hint("rename your function before you paste the formula"));
        }
    }
    context.emit(guesser.report)
}

fn named(names: &[String], point: &[i64]) -> String {
    names.iter().zip(point).map(|(name, x)| format!("{name} = {x}")).collect::<Vec<_>>().join(", ")
}

fn calls(formula: &str, name: &str) -> bool {
    let words = formula.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.filter_map(|word| word.strip_suffix('(')).any(|called| called == name)
}

fn check_variables(family: &Family) -> Result<()> {
    let fault = match family.variables.iter().find(|variable| variable.ty != Type::Int) {
        Some(variable) => format!("a formula's variables are ints, but `{}` is {}", variable.name, variable.ty),
        None if family.variables.is_empty() => "`guess` needs a family, but nothing varies here".to_owned(),
        None if family.variables.len() > MOST_VARIABLES => format!("`guess` takes at most {MOST_VARIABLES} variables"),
        None => return Ok(()),
    };
    Err(Error::new(fault)
        .at(family.span)
        .with_hint("write `guess G(0..60)`, or `guess G([a, b]) for a in 0..9 for b in 0..9`"))
}

impl Guesser<'_> {
    fn guess_all(&mut self, context: &mut Context) -> Result<()> {
        let item = &self.family.item;
        let quantity = match (&item.ty, &item.kind) {
            (Type::Position | Type::Outcome, _) | (_, ExprKind::Query(Query::Wins, _)) => Quantity::Wins,
            (_, ExprKind::Query(Query::Sg, _)) => Quantity::Sg,
            _ => Quantity::Value,
        };
        let mut samples = Samples::default();
        let mut fallback = None;
        if item.ty == Type::Position && self.collect(context, self.family, Quantity::Sg, &mut samples)? {
            self.report.members = samples.len();
            self.look_beyond(context, Quantity::Sg, &mut samples)?;
            fallback = self.guess(context, Quantity::Sg, &samples, None)?.map(|sg| sg.is_not_zero());
            samples =
                samples.into_iter().map(|sample| Sample { value: (sample.value != 0).into(), ..sample }).collect();
        } else {
            samples.clear();
            self.collect(context, self.family, quantity, &mut samples)?;
            self.report.members = samples.len();
        }
        if fallback.is_none() {
            self.look_beyond(context, quantity, &mut samples)?;
        }
        self.guess(context, quantity, &samples, fallback).map(drop)
    }

    /// The samples of the range come first.
    fn guess(
        &mut self,
        context: &Context,
        of: Quantity,
        samples: &Samples,
        fallback: Option<Formula>,
    ) -> Result<Option<Formula>> {
        let given = self.report.members.min(samples.len());
        let is_truth = of == Quantity::Wins || self.family.item.ty == Type::Bool;
        let fit =
            |count, fallback| find(samples.iter().take(count).cloned().collect(), is_truth, fallback, context.budget());
        let formula = match fit(samples.len(), fallback)? {
            None if given < samples.len() => fit(given, None)?,
            found => found,
        };
        let Some(formula) = formula else { return Ok(None) };
        let names = &self.report.variables;
        let counterexample = samples
            .iter()
            .find(|sample| formula.at(&sample.point) != Some(sample.value))
            .map(|sample| named(names, &sample.point));
        let holds = counterexample.is_none();
        let guess =
            Guess { of, formula: formula.text(names), beyond: samples.len() - given, counterexample, is_proved: false };
        if holds { &mut self.report.found } else { &mut self.report.refuted }.push(guess);
        Ok(holds.then_some(formula))
    }

    /// Adds the members' samples, and says whether each member has one.
    fn collect(&mut self, context: &mut Context, family: &Family, of: Quantity, samples: &mut Samples) -> Result<bool> {
        let flow = context.each_member(family, |context, variables, item| {
            let item = match item {
                Value::Position(position) if of == Quantity::Sg => match context.solver.try_sg(&position)? {
                    Some(value) => Value::Int(value),
                    None => return Ok(Flow::Stop),
                },
                // An SG value that is already known is the quickest way to the outcome.
                Value::Position(_) if [0, 1].iter().any(|&value| samples.contains(&sample(variables, value))) => {
                    return Ok(Flow::Continue);
                }
                Value::Position(position) => Value::Outcome(context.solver.outcome(&position)?),
                other => other,
            };
            self.report.has_draws |= matches!(item, Value::Outcome(Outcome::D));
            let value = if let Value::Outcome(outcome) = item { (outcome == Outcome::N).into() } else { code_of(item) };
            samples.insert(sample(variables, value));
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
                    || members as f64 * (times as f64).powi(ranges) > MOST_STRETCHED
                    || times > 11 && world.budget.steps() - started > FEW_STEPS
                    || !self.collect(context, &family, of, samples)?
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

fn sample(variables: &[Value], value: i64) -> Sample {
    Sample { point: variables.iter().map(Value::as_int).collect(), value }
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
