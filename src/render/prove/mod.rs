//! What `prove` found.

mod code;

use super::diagram::automaton::Picture;
use super::json::{Json, Object, object, text};
use super::layout::{clip, counted, joined};
use super::page::Page;
use super::{Export, Format, Render};
use crate::error::{Error, Result};
use crate::proof::{Member, Pattern, Proof};
use crate::report::{Formulas, Proving, Status};
use crate::value::Value;

impl Render for Proving {
    fn json(&self) -> Object<'_> {
        let (status, proof, formulas) = match &self.status {
            Status::Proved(proof, formulas) => ("proved", Some(proof), Some(formulas)),
            Status::Refuted(_) => ("refuted", None, None),
            Status::Unknown => ("unknown", None, None),
        };
        let counterexample = if let Status::Refuted(members) = &self.status { Some(members) } else { None };
        let counterexample = counterexample.map(|members| {
            let number = |member: &Member| match member {
                Member::Value(Value::Int(number)) => (*number).into(),
                Member::Value(Value::Bool(truth)) => (*truth).into(),
                other => other.to_string().into(),
            };
            self.variables.iter().cloned().zip(members.iter().map(number)).collect::<serde_json::Map<_, _>>()
        });
        object! {
            "kind": "prove",
            "family": text(&self.family),
            "status": status,
            "counterexample": Json::Small(counterexample.into()),
            "formula": formulas.and_then(|own| own.wins.clone()),
            "sg_formula": formulas.and_then(|own| own.sg.clone()),
            "sg_proved": proof.is_some_and(|proof| proof.has_values),
            "digits": proof.map(|proof| proof.numeration.name().to_lowercase()),
            "states": proof.and_then(|proof| Some(proof.pattern.as_ref()?.states().0)),
        }
    }

    fn text(&self, page: &mut Page) {
        let family = self.title();
        match &self.status {
            Status::Unknown => page.say(format!("Unknown: {family}")),
            Status::Refuted(members) => {
                page.say(format!("Refuted: {family}"));
                let pairs =
                    self.variables.iter().zip(members).map(|(name, value)| format!("{name} = {}", clip(value, 60)));
                if !members.is_empty() {
                    page.field("False for", joined(pairs, ", "));
                }
            }
            Status::Proved(proof, formulas) => {
                page.say(format!("Proved: {family}"));
                if !self.is_statement {
                    findings(page, proof, formulas);
                }
                let digits = proof.numeration.name();
                page.field("Rests on", format!(
                    "the rules alone. Automata on {digits} digits show that play ends, that no rule fails, and that each \
                     answer follows from those of its options."
                ));
            }
        }
    }
}

fn findings(page: &mut Page, proof: &Proof, formulas: &Formulas) {
    let claims = ["`formula sg`", "`formula wins`"].into_iter().zip(proof.formulas).filter(|claim| claim.1);
    if proof.formulas.contains(&true) {
        page.field("True", joined(claims.map(|claim| claim.0), " and "));
    }
    let automaton = |states: Option<usize>| {
        let size =
            states.map_or(String::new(), |states| format!(": an automaton of {}", counted(states as u64, "state")));
        format!("a pattern in the {} digits{size}", proof.numeration.name())
    };
    let (outcomes, values) = proof.pattern.as_ref().map(Pattern::states).unzip();
    page.field(
        "P-positions",
        match formulas.loses.as_deref() {
            Some("true") => "all".to_owned(),
            Some("false") => "none".to_owned(),
            Some(formula) => format!("exactly where {formula}"),
            None => automaton(outcomes),
        },
    );
    page.field(
        "SG values",
        match &formulas.sg {
            Some(formula) if proof.pattern.as_ref().is_some_and(|own| own.has_decided) => {
                format!("where there is one, {formula}")
            }
            Some(formula) => formula.clone(),
            None if proof.has_values => automaton(values.flatten()),
            None => "not proved".to_owned(),
        },
    );
}

impl Proving {
    fn title(&self) -> String {
        clip(joined(self.family.split_whitespace(), " "), 200)
    }

    fn pattern(&self) -> Result<&Pattern> {
        match &self.status {
            Status::Proved(Proof { pattern: Some(pattern), .. }, _) if !self.variables.is_empty() => Ok(pattern),
            _ => {
                Err(Error::new("this is proved, but only a family of positions whose variables are nats can be saved")
                    .with_hint("write the family as in `prove G(0.., 0..) to \"g.py\"`"))
            }
        }
    }
}

impl Export for Proving {
    const FORMATS: &[Format<Proving>] = &[
        Format { ending: "py", write: code::python },
        Format { ending: "cpp", write: code::cpp },
        Format {
            ending: "svg",
            write: |own, budget| Picture::new(own.pattern()?, &own.variables, own.title(), budget)?.svg(budget),
        },
        Format {
            ending: "dot",
            write: |own, budget| Ok(Picture::new(own.pattern()?, &own.variables, own.title(), budget)?.dot()),
        },
    ];
    const IS_ALSO_SHOWN: bool = true;
}
