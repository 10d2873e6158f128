//! Linear inequalities joined by "and" and "or", and a search that shows that they cannot hold.

use std::ops::{BitAnd, BitOr, Not};

use super::{Linear, System};

const MOST_CASES: usize = 128;

#[derive(Clone, Debug)]
pub enum Condition {
    NotNegative(Linear),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Linear {
    pub fn at_least(&self, other: impl Into<Linear>) -> Condition {
        match self - other {
            Linear { terms, offset } if terms.is_empty() => (offset >= 0).into(),
            difference => Condition::NotNegative(difference),
        }
    }

    pub fn at_most(&self, other: impl Into<Linear>) -> Condition {
        other.into().at_least(self)
    }

    pub fn below(&self, other: impl Into<Linear>) -> Condition {
        (self + 1).at_most(other)
    }

    pub fn between(&self, first: impl Into<Linear>, last: impl Into<Linear>) -> Condition {
        self.at_least(first) & self.at_most(last)
    }

    pub fn equals(&self, other: impl Into<Linear>) -> Condition {
        let other = other.into();
        self.between(&other, &other)
    }
}

impl From<bool> for Condition {
    fn from(truth: bool) -> Condition {
        if truth { Condition::All(Vec::new()) } else { Condition::Any(Vec::new()) }
    }
}

impl BitAnd for Condition {
    type Output = Condition;

    fn bitand(self, other: Condition) -> Condition {
        Condition::all([self, other])
    }
}

impl BitOr for Condition {
    type Output = Condition;

    fn bitor(self, other: Condition) -> Condition {
        Condition::any([self, other])
    }
}

impl Not for Condition {
    type Output = Condition;

    fn not(self) -> Condition {
        match self {
            Condition::NotNegative(linear) => linear.below(0),
            Condition::All(members) => Condition::any(members.into_iter().map(Not::not)),
            Condition::Any(members) => Condition::all(members.into_iter().map(Not::not)),
        }
    }
}

impl Condition {
    pub fn all(conditions: impl IntoIterator<Item = Condition>) -> Condition {
        let mut members = Vec::new();
        for condition in conditions {
            match condition {
                Condition::All(inner) => members.extend(inner),
                Condition::Any(inner) if inner.is_empty() => return false.into(),
                _ => members.push(condition),
            }
        }
        if members.len() == 1 { members.remove(0) } else { Condition::All(members) }
    }

    pub fn any(conditions: impl IntoIterator<Item = Condition>) -> Condition {
        let mut members = Vec::new();
        for condition in conditions {
            match condition {
                Condition::Any(inner) => members.extend(inner),
                Condition::All(inner) if inner.is_empty() => return true.into(),
                _ => members.push(condition),
            }
        }
        if members.len() == 1 { members.remove(0) } else { Condition::Any(members) }
    }

    pub fn implies(self, other: Condition) -> Condition {
        !self | other
    }

    /// `if self then yes else no`.
    pub fn choose(self, yes: Condition, no: Condition) -> Condition {
        self.clone() & yes | !self & no
    }

    /// The same for two things that are each given by cases.
    pub fn choose_cases<T>(self, yes: Vec<(Condition, T)>, no: Vec<(Condition, T)>) -> Vec<(Condition, T)> {
        let branch = |(applies, cases): (Condition, Vec<(Condition, T)>)| {
            cases.into_iter().map(move |(when, value)| (when & applies.clone(), value))
        };
        [(!self.clone(), no), (self, yes)].into_iter().flat_map(branch).collect()
    }

    /// The number of its inequalities.
    pub fn size(&self) -> usize {
        match self {
            Condition::NotNegative(_) => 1,
            Condition::All(members) | Condition::Any(members) => members.iter().map(Condition::size).sum(),
        }
    }

    /// Systems of which one holds exactly when the condition does. None if they are too many.
    pub fn systems(&self) -> Option<Vec<System>> {
        let few = |systems: Vec<System>| Some(systems).filter(|systems| systems.len() <= MOST_CASES);
        match self {
            Condition::NotNegative(linear) => Some(vec![System(vec![linear.clone()])]),
            Condition::Any(members) => {
                few(members.iter().map(Condition::systems).collect::<Option<Vec<_>>>()?.concat())
            }
            Condition::All(members) => members.iter().try_fold(vec![System::default()], |earlier, member| {
                let own = member.systems()?;
                let pairs = earlier.iter().flat_map(|a| own.iter().map(|b| a.and(b)));
                let mut both = few(pairs.filter(|system| !system.is_impossible()).take(MOST_CASES + 1).collect())?;
                both.iter_mut().for_each(System::tidy);
                both.iter().all(|system| system.0.len() <= MOST_CASES).then_some(both)
            }),
        }
    }

    /// True only if no ints satisfy both. Each system that is looked at costs one of the `steps`.
    pub fn excludes(&self, other: &Condition, steps: &mut usize) -> bool {
        Branch::default().with(other).with(self).refute(steps)
    }
}

/// A point in the search: what is assumed, and the choices that are still open.
#[derive(Clone, Default)]
struct Branch<'a> {
    assumed: System,
    choices: Vec<Vec<&'a Condition>>,
}

impl<'a> Branch<'a> {
    fn with(mut self, condition: &'a Condition) -> Self {
        match condition {
            Condition::NotNegative(linear) => self.assumed.0.push(linear.clone()),
            Condition::All(members) => return members.iter().fold(self, Branch::with),
            Condition::Any(members) => self.choices.push(members.iter().collect()),
        }
        self
    }

    /// Takes the choice with the fewest ways left first, so that facts which do not matter seldom split the search.
    fn refute(mut self, steps: &mut usize) -> bool {
        for ways in &mut self.choices {
            let Some(left) = steps.checked_sub(ways.len()) else { return false };
            *steps = left;
            let assuming = |way| Branch { assumed: self.assumed.clone(), choices: Vec::new() }.with(way).assumed;
            ways.retain(|way| !assuming(way).is_impossible());
            if ways.len() <= 1 {
                break;
            }
        }
        let fewest = (0..self.choices.len()).min_by_key(|&index| self.choices[index].len());
        let Some(ways) = fewest.map(|index| self.choices.remove(index)) else { return self.assumed.is_impossible() };
        ways.into_iter().all(|way| self.clone().with(way).refute(steps))
    }
}
