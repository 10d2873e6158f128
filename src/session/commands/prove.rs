//! `prove`: decides a claim for every member of a family, and puts what was proved into a formula.

use std::rc::Rc;

use itertools::Itertools;

use super::export::Destination;
use super::verify::formula_fault;
use crate::check::{self, Environment};
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Flow;
use crate::guess::{Formula, Sample, find_regular};
use crate::ir::{Clause, Command, Expr, ExprKind, Family, Function, Query, Type, Variable};
use crate::proof::{Member, Pattern, STATES, Verdict, declined};
use crate::report::{Formulas, Proving, Status};
use crate::session::Context;
use crate::source::{Source, Sources, Span};
use crate::value::{Brief, Outcome, Value};

/// The steps for a search among the first members, when there is no proof.
const STEPS_FOR_SEARCH: u64 = 2_000_000;

/// The steps for finding a formula, for each state that is allowed; and for checking one.
const STEPS_TO_FIND: u64 = 360;
const STEPS_TO_CHECK: u64 = 20_000_000;

/// How many values of each variable a formula is fitted to, by the number of variables.
const SAMPLES_ALONG: [i64; 6] = [400, 24, 9, 5, 4, 3];

/// A longer formula says no more than the automaton does.
const LONGEST_FORMULA: usize = 160;

pub fn run(context: &mut Context, command: &Command) -> Result<()> {
    let (family, destination) = (&command.family, Destination::of(context, command)?);
    let states =
        context.setting(command, "states")?.map_or(STATES, |states| states.as_int().clamp(1, 1 << 30) as usize);
    let variables: Vec<String> = family.variables.iter().map(|variable| variable.name.clone()).collect();
    let (written, is_statement) = (context.sources.text(family.span).to_owned(), family.item.ty == Type::Bool);
    let report = |status| Proving { family: written.clone(), variables: variables.clone(), is_statement, status };
    let frame = context.frame.clone();
    let obstacle = match context.solver.with_proofs(states, |proofs, means| proofs.prove(means, family, &frame)) {
        Ok(Verdict::Proved(proof)) => {
            let formulas =
                proof.pattern.as_ref().map(|pattern| formulas(context, pattern, &variables, states)).transpose()?;
            return destination.deliver(context, report(Status::Proved(proof, formulas.unwrap_or_default())));
        }
        Ok(Verdict::Refuted(members, claim)) => {
            let error = refutation(family, &members, claim);
            return context.emit(report(Status::Refuted(members))).and(Err(error));
        }
        Ok(Verdict::Fails(items, obstacle)) => {
            let clauses = Clause::with_items(&family.clauses, &items);
            search(context, family, &clauses).map(|_| obstacle)?
        }
        Err(error) if error.kind() == ErrorKind::Limit => context.budget().check().map(|()| error)?,
        Err(error) => return Err(error),
    };
    let Some((members, error)) = search(context, family, &family.clauses)? else {
        let error = obstacle.at(family.span).with_note("so this is neither proved nor refuted");
        return context.emit(report(Status::Unknown)).and(Err(error));
    };
    context.emit(report(Status::Refuted(members))).and(Err(error))
}

fn named(family: &Family, members: &[Member]) -> String {
    let pairs = family.variables.iter().zip(members);
    pairs.map(|(variable, value)| format!("{} = {}", variable.name, Brief(value, 120))).collect::<Vec<_>>().join(", ")
}

fn refutation(family: &Family, members: &[Member], claim: Span) -> Error {
    let what = if family.item.ty == Type::Bool { "claim" } else { "formula" };
    let place = if members.is_empty() { String::new() } else { format!(" for {}", named(family, members)) };
    Error::new(format!("this {what} is false{place}")).at(claim)
}

/// Looks for a counterexample, or a fault, among the first members by search.
fn search(context: &mut Context, family: &Family, clauses: &[Clause]) -> Result<Option<(Vec<Member>, Error)>> {
    let (world, mut found) = (context.world.clone(), None);
    // The interpreter ends an open range at the last int, so within a condition it may miss what decides.
    let mut is_exact = true;
    for expr in clauses.iter().map(Clause::expr).chain([&family.item]) {
        expr.each_operand(&mut |operand| {
            operand
                .walk(&mut |inner| is_exact &= !matches!(&inner.kind, ExprKind::Range(bounds) if bounds.end.is_none()))
        });
    }
    let mut check = |context: &mut Context| {
        let item = context.eval(&family.item)?;
        let value = |variable: &Variable| Member::Value(context.frame[variable.slot].clone());
        let members: Vec<Member> = family.variables.iter().map(value).collect();
        let mut fault = matches!(item, Value::Bool(false)).then(|| refutation(family, &members, family.item.span));
        if let Value::Position(position) = &item {
            for part in &position.parts {
                fault = fault.or(formula_fault(context.solver, part, &mut [0; 3])?);
            }
            context.solver.outcome(position)?;
        }
        found = fault.filter(|_| is_exact).map(|error| (members, error));
        Ok(Flow::stop_if(found.is_some()))
    };
    let searched = context.without_claims(|context| {
        world.budget.ration(STEPS_FOR_SEARCH, || {
            for longest in (1..12).map(|power| 3usize.pow(power)) {
                if context.each_short_binding(clauses, longest, &mut check)? == Flow::Stop {
                    break;
                }
            }
            Ok(())
        })
    });
    match searched {
        Err::<_, Error>(error) if error.kind() == ErrorKind::Limit || error.is_overflow() => world.budget.check()?,
        other => other?,
    }
    Ok(found)
}

fn formulas(context: &Context, pattern: &Pattern, names: &[String], states: usize) -> Result<Formulas> {
    let (mut formulas, steps) = (Formulas::default(), STEPS_TO_FIND * states as u64);
    let Some(&side) = SAMPLES_ALONG.get(names.len().wrapping_sub(1)) else { return Ok(formulas) };
    let least = pattern.least(context.budget())?;
    let points: Vec<_> = least.iter().map(|&least| least..least + side).multi_cartesian_product().collect();
    // Where a formula that fits the samples is not equal, some of the differences become samples too.
    let fit = |value: &dyn Fn(&[i64]) -> Option<i64>, is_truth, known: Option<Formula>| {
        let sample = |point: Vec<i64>| Some(Sample { value: value(&point)?, point });
        let mut samples: Vec<Sample> = points.iter().cloned().filter_map(sample).collect();
        for _ in 0..2 {
            let Some(formula) = find_regular(samples.clone(), is_truth, known.clone(), context.budget(), steps)? else {
                break;
            };
            let text = formula.text(names);
            match if text.len() > LONGEST_FORMULA { None } else { differences(context, pattern, names, &text)? } {
                Some(None) => return Ok(Some(formula)),
                Some(Some(points)) => samples.extend(points.into_iter().take(16).filter_map(sample)),
                None => break,
            }
        }
        Ok::<_, Error>(None)
    };
    let sg = fit(&|point| pattern.value(point), false, None)?;
    formulas.sg = sg.as_ref().map(|sg| sg.text(names));
    let wins = |point: &[i64]| Some((pattern.outcome(point)? == Outcome::N).into());
    if !pattern.has_draws()
        && let Some(wins) = fit(&wins, true, sg.map(|sg| sg.is_not_zero()))?
    {
        let loses = wins.not().text(names);
        let is_proved = differences(context, pattern, names, &format!("not ({loses})"))? == Some(None);
        (formulas.wins, formulas.loses) = (Some(wins.text(names)), is_proved.then_some(loses));
    }
    Ok(formulas)
}

/// Whether an expression in the family's clauses may depend on its variables.
pub(super) fn varies(expr: &Expr, family: &Family) -> bool {
    let mut varies = false;
    expr.walk(&mut |inner| {
        varies |= matches!(inner.kind, ExprKind::Local(slot) if family.variables.iter().any(|own| own.slot <= slot));
    });
    varies
}

/// The pattern of the family's members, or of `query` on them, once each range that has a constant end goes on for ever.
pub(super) fn pattern_of(
    context: &mut Context,
    family: &Family,
    query: Query,
    states: usize,
) -> Result<Option<Pattern>> {
    let (mut clauses, mut item) = (family.clauses.clone(), family.item.clone());
    for clause in &mut clauses {
        if let Clause::For(_, Expr { kind: ExprKind::Range(bounds), .. }) = clause {
            bounds.end.take_if(|end| !varies(end, family));
        }
    }
    if item.ty == Type::Position {
        let ty = if query == Query::Sg { Type::Int } else { Type::Bool };
        item = Expr { span: item.span, kind: ExprKind::Query(query, Box::new(item)), ty };
    }
    let family = Family { variables: family.variables.clone(), clauses, item, span: family.span };
    let frame = context.frame.clone();
    match family.item.ty {
        Type::Int | Type::Bool => {
            context.solver.with_proofs(states, |proofs, means| proofs.numbers(means, &family, &frame))
        }
        _ => Ok(None),
    }
}

/// See [`Pattern::differences`]. None if that cannot be told. It is the formula's text that is checked, since that is
/// what people will use.
pub(super) fn differences(
    context: &Context,
    pattern: &Pattern,
    names: &[String],
    formula: &str,
) -> Result<Option<Option<Vec<Vec<i64>>>>> {
    let Some(function) = function_of(context, names, formula) else { return Ok(None) };
    declined(
        context.budget(),
        context
            .budget()
            .ration(STEPS_TO_CHECK, || pattern.differences(&context.solver.rules, &function.body, function.frame)),
    )
}

fn function_of(context: &Context, names: &[String], formula: &str) -> Option<Rc<Function>> {
    let (mut sources, text) = (Sources::default(), format!("fn formula({}) = {formula}", names.join(", ")));
    let source = sources.add(Source { name: String::new(), path: None, text: text.clone(), lines_before: 0 });
    let input = check::Parsed { statements: crate::syntax::parse(&text, source).ok()?, ..Default::default() };
    let checked = check::check(&Environment::default(), input, check::Mode::File, &sources, context.budget()).ok()?;
    checked.environment.program().functions.first().cloned()
}
