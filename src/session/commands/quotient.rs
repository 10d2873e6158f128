//! `quotient`: the misère quotient of a family, and the periods of misère outcomes that follow from one.

use super::period::{HeapFamily, MOST_SHOWN, heaps_of, is_open, not_one_variable};
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Flow;
use crate::heaps::{Period, Proof};
use crate::ir::{Command, ExprKind, Family, Query, Type, Variable};
use crate::report::{Finding, Measure, MisereQuotient, Periodicity};
use crate::session::Context;
use crate::solve::{PartialQuotient, QUOTIENT_STEPS, Solver};
use crate::value::{Outcome, Value};

/// Of an open range that no theorem covers.
const MOST_MEMBERS: usize = 1024;

/// For a proof that `period` can do without, since its range has an end.
const STEPS_FOR_CLOSED_RANGE: u64 = 10_000_000;

pub fn run(context: &mut Context, command: &Command) -> Result<()> {
    let family = &command.family;
    let [Variable { name, ty: Type::Int, .. }] = &family.variables[..] else {
        return Err(not_one_variable("quotient", family));
    };
    let steps = context.count_setting(command, "steps", 1)?.map_or(QUOTIENT_STEPS, |steps| steps as u64);
    let (mut quotient, mut places) = (PartialQuotient::new(context.solver, steps), Vec::new());
    let heaps = heaps_of(context, family, &family.item)?;
    let subject = heaps.as_ref().map_or_else(|| context.written(command), |heaps| heaps.written(name));
    let heaps = heaps.map(|heaps| covered(context.solver, heaps)).transpose()?.flatten();
    let result = match &heaps {
        Some(heaps) => quotient.add_heaps(context.solver, &heaps.instance, heaps.ends(family)),
        None => add_members(context, family, &mut quotient, &mut places).map(|()| None),
    };
    let presentation = quotient.presentation();
    places.extend(heaps.iter().flat_map(|heaps| (heaps.first..=heaps.last).take(presentation.members.len())));
    let (proof, limit) = match result {
        Ok(proof) => (proof, None),
        Err(error) if error.kind() == ErrorKind::Limit && !places.is_empty() => (None, Some(error.at(family.span))),
        Err(error) => return Err(error.at(family.span)),
    };
    let Some(&first) = places.first() else {
        return Err(Error::new("this family is empty").at(family.span));
    };
    let proof = proof.map(|own| Proof { period: Period { start: own.period.start.max(first), ..own.period }, ..own });
    let (variable, has_theorem, is_partial) = (name.clone(), heaps.is_some(), limit.is_some());
    context.emit(MisereQuotient { subject, variable, places, presentation, proof, has_theorem, is_partial })?;
    limit.map_or(Ok(()), Err)
}

fn covered(solver: &mut Solver, heaps: HeapFamily) -> Result<Option<HeapFamily>> {
    Ok(solver.may_have_misere_period(&heaps.instance)?.then_some(heaps))
}

fn add_members(
    context: &mut Context,
    family: &Family,
    quotient: &mut PartialQuotient,
    places: &mut Vec<i64>,
) -> Result<()> {
    let add = |context: &mut Context, variables: &[Value], member: Value| {
        if places.len() == MOST_MEMBERS && is_open(family) {
            return Err(Error::limit("an open range ends only with a proof, and no theorem here covers this family")
                .with_hint("give the range an end, such as `0..100`, for the quotient of those members"));
        }
        quotient.add(context.solver, &member.as_position().parts)?;
        places.push(variables[0].as_int());
        Ok(Flow::Continue)
    };
    context.each_member(family, add).map(drop)
}

/// The proved period of `outcome` or `wins` of a misère heap. A limit is an error only for an open range.
pub fn outcome_period(context: &mut Context, family: &Family) -> Result<Option<Periodicity>> {
    let ExprKind::Query(query @ (Query::Outcome | Query::Wins), position) = &family.item.kind else { return Ok(None) };
    let heaps = heaps_of(context, family, position)?.filter(|heaps| heaps.misere);
    let Some(heaps) = heaps.map(|heaps| covered(context.solver, heaps)).transpose()?.flatten() else { return Ok(None) };
    let mut quotient = PartialQuotient::new(context.solver, QUOTIENT_STEPS);
    let mut prove = |solver: &mut Solver| quotient.add_heaps(solver, &heaps.instance, heaps.ends(family));
    let proof = match is_open(family) {
        true => prove(context.solver)?,
        false => context.solver.attempt(context.budget().spare(STEPS_FOR_CLOSED_RANGE), prove)?.flatten(),
    };
    let Some(proof) = proof else { return Ok(None) };

    let Period { start, length, .. } = proof.period;
    let mut lost = Vec::new();
    for field in heaps.first..start.max(heaps.first) + 2 * length {
        let like = if field < start { field } else { start + (field - start) % length };
        lost.push(quotient.is_heap_lost(&heaps.instance, like)?.expect("the members reach it"));
    }
    // The outcomes may repeat sooner than the elements do.
    let repeating = &lost[lost.len() - 2 * length as usize..];
    let length = (1..).find(|&shift| repeating[shift..] == repeating[..repeating.len() - shift]).unwrap_or(1);
    let start = lost.iter().zip(&lost[length..]).rposition(|(a, b)| a != b).map_or(0, |last| last + 1);
    let value = |&is_lost: &bool| match query {
        Query::Wins => Value::Bool(!is_lost),
        _ => Value::Outcome(if is_lost { Outcome::P } else { Outcome::N }),
    };
    let values = lost[start..].iter().take(length.min(MOST_SHOWN as usize)).map(value).collect();
    let (period, variable) =
        (Period { start: heaps.first + start as i64, length: length as i64, saltus: 0 }, &family.variables[0].name);
    Ok(Some(Periodicity {
        subject: format!("{}({})", query.name(), heaps.written(variable)),
        variable: variable.clone(),
        measure: if *query == Query::Wins { Measure::Bool } else { Measure::Outcome },
        checked: (heaps.first, proof.through.max(heaps.first)),
        finding: Finding::Proved(Proof { period, ..proof }, values),
    }))
}
