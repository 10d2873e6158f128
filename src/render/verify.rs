//! What `verify` checked.

use super::Render;
use super::json::{Json, Object, object, text};
use super::layout::{clip, counted};
use super::page::Page;
use crate::report::{Claim, Verified};

const CLAIMS: [(Claim, &str); 3] =
    [(Claim::Sg, "formula sg"), (Claim::Wins, "formula wins"), (Claim::SameAs, "same as")];

impl Render for Verified {
    fn json(&self) -> Object<'_> {
        let checks = |claim: Claim| self.checks[claim as usize];
        let checked = object! {"sg": checks(Claim::Sg), "wins": checks(Claim::Wins), "same_as": checks(Claim::SameAs)};
        object! {
            "kind": "verify",
            "family": text(&self.family),
            "holds": self.counterexample.is_none(),
            "counterexample": self.counterexample.as_deref(),
            "members": self.members,
            "checked": Json::Object(checked),
        }
    }

    fn text(&self, page: &mut Page) {
        let family = clip(&self.family, page.style.width.saturating_sub(24).max(20));
        if let Some(counterexample) = &self.counterexample {
            return page.say(format!("Not verified: {family} fails at {}.", clip(counterexample, 120)));
        }
        if self.checks == [0; 3] {
            let why =
                if self.members == 0 { "is empty" } else { "has no position where a `formula` or `same as` applies" };
            return page.say(format!("Nothing to verify: {family} {why}."));
        }
        page.line(format!("Verified {family}:"));
        for (claim, name) in CLAIMS {
            if let count @ 1.. = self.checks[claim as usize] {
                page.line(format!("  `{name}` agrees with search at {}", counted(count, "position")));
            }
        }
    }
}
