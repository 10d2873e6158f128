//! A game's endings and moves as automata.

use std::rc::Rc;

use super::automata::{Point, Set, Sets, Term, Track};
use super::coordinates::{Coordinates, Layout, STRIDE};
use super::translate::{Binder, Fault, Sum, SymbolicPart, Translator};
use crate::error::{Error, Result};
use crate::eval::Rules;
use crate::ir::Ending;
use crate::value::{Instance, Part};

const MOST_KINDS: usize = 256;

/// A set of positions: one automaton for each kind.
pub type Region = Vec<Set>;

/// The positions that differ only in their numbers: the parts of one game, or the sums of some games' parts.
pub struct Kind {
    games: Vec<(Rc<Instance>, Rc<Coordinates>)>,
    pub layout: Layout,
}

impl Kind {
    fn of(parts: &[SymbolicPart]) -> Kind {
        let layout = Layout::new(parts.iter().flat_map(|part| part.coordinates.sorts.clone()).collect());
        Kind { games: parts.iter().map(|part| (part.instance.clone(), part.coordinates.clone())).collect(), layout }
    }

    pub fn is_of(&self, parts: &[SymbolicPart]) -> bool {
        self.games.iter().map(|game| &game.0).eq(parts.iter().map(|part| &part.instance))
    }

    /// The position whose numbers are on the kind's own tracks.
    pub fn symbolic_parts(&self, sets: &Sets) -> Result<Vec<SymbolicPart>> {
        let mut numbers = self.layout.read(sets, &self.layout.tracks)?.into_iter();
        let part = |(instance, coordinates): (_, Rc<Coordinates>)| SymbolicPart {
            instance,
            numbers: numbers.by_ref().take(coordinates.sorts.len()).collect(),
            coordinates,
        };
        Ok(self.games.iter().cloned().map(part).collect())
    }

    /// What each track holds for a position of this kind.
    pub fn terms(&self, sets: &Sets, parts: &[SymbolicPart]) -> Result<Vec<Term>> {
        self.layout.write(sets, &parts.iter().flat_map(|part| part.numbers.clone()).collect::<Vec<_>>())
    }

    /// An automaton on this kind's tracks, as seen from a position of this kind.
    pub fn at(&self, sets: &Sets, set: &Set, parts: &[SymbolicPart]) -> Result<Set> {
        sets.substitute(set, &self.layout.tracks, &self.terms(sets, parts)?)
    }

    /// None if the parts are of another kind.
    pub fn point(&self, parts: &[Part]) -> Option<Point> {
        let own = || self.games.iter().zip(parts);
        let is_own = |((shared, coordinates), part): (&(Rc<Instance>, Rc<Coordinates>), &Part)| {
            shared.game() == part.game() && *shared == coordinates.shared(&part.instance)
        };
        let numbers = own().flat_map(|(game, part)| game.1.numbers(part));
        (self.games.len() == parts.len() && own().all(is_own)).then(|| self.layout.point(numbers))
    }

    pub fn parts(&self, rules: &Rules, point: &Point) -> Result<Vec<Part>> {
        let mut numbers = self.layout.tuple(&self.layout.tracks, point).into_iter();
        let part = |(instance, coordinates): &(_, Rc<Coordinates>)| {
            coordinates.part(rules, instance, &numbers.by_ref().take(coordinates.sorts.len()).collect::<Vec<_>>())
        };
        self.games.iter().map(part).collect()
    }
}

/// One of the positions that a move leaves.
#[derive(Clone, PartialEq)]
pub struct Target {
    pub kind: usize,
    /// Ascending. Where the move leaves a number as it was, the track is the mover's own.
    pub tracks: Vec<Track>,
}

#[derive(Clone)]
pub struct Move {
    /// On the tracks of the position, and of its targets.
    pub allowed: Set,
    pub targets: Vec<Target>,
}

impl Move {
    /// The automaton on the position's tracks that is the bitwise "or" of `labels` over these moves.
    pub fn any(&self, sets: &Sets, labels: &Set) -> Result<Set> {
        let tracks = self.targets.iter().flat_map(|target| &target.tracks).filter(|&track| track % STRIDE != 0);
        sets.exists(&tracks.copied().collect::<Vec<_>>(), &sets.and(labels, &self.allowed)?)
    }
}

/// A fault, with the part and the rule that meet it. An ending's has no rule.
pub type PlacedFault = (Fault, usize, Option<usize>);

pub struct Behaviour {
    /// Where each [`Ending`] decides. They are disjoint.
    pub ended: [Set; 3],
    /// There are none where an ending holds.
    pub moves: Vec<Move>,
    pub faults: Vec<PlacedFault>,
}

pub struct Model {
    /// Whether a sum is one position, as misère play needs. Otherwise each part is.
    pub keeps_sums: bool,
    pub kinds: Vec<Kind>,
    /// By kind.
    pub behaviours: Vec<Behaviour>,
}

impl Model {
    /// The model of all that can follow from a position, and the values that the position has `within` a set.
    pub fn new(
        sets: &Sets,
        rules: &Rules,
        start: &[SymbolicPart],
        within: &Set,
        sums: bool,
    ) -> Result<(Model, Region)> {
        let mut model = Model { keeps_sums: sums, kinds: vec![Kind::of(start)], behaviours: Vec::new() };
        let first = sets.image(within, &model.kinds[0].terms(sets, start)?, &model.kinds[0].layout.tracks)?;
        while model.behaviours.len() < model.kinds.len() {
            let reached = model.behaviours.is_empty().then(|| first.clone());
            let behaviour = model.translate(sets, rules, model.behaviours.len(), reached)?;
            model.behaviours.push(behaviour);
        }
        let mut starts = vec![sets.truth(false); model.kinds.len()];
        starts[0] = first;
        Ok((model, starts))
    }

    /// The positions that a sum of these parts consists of.
    fn positions<'p>(&self, parts: &'p [SymbolicPart]) -> Vec<&'p [SymbolicPart]> {
        if self.keeps_sums { vec![parts] } else { parts.chunks(1).collect() }
    }

    pub fn kind_of(&self, position: &[SymbolicPart]) -> Option<usize> {
        self.kinds.iter().position(|kind| kind.is_of(position))
    }

    pub fn region(&self, of_kind: impl FnMut(usize) -> Result<Set>) -> Result<Region> {
        (0..self.kinds.len()).map(of_kind).collect()
    }

    /// The region's automaton for a target, on the target's tracks.
    pub fn at_target(&self, region: &[Set], target: &Target) -> Set {
        Rc::new(region[target.kind].renamed(&self.kinds[target.kind].layout.tracks, &target.tracks))
    }

    /// Each move, with the kind that it is made from.
    pub fn moves(&self) -> impl Iterator<Item = (usize, &Move)> {
        self.behaviours.iter().enumerate().flat_map(|(kind, own)| own.moves.iter().map(move |played| (kind, played)))
    }

    fn add_kind(&mut self, position: &[SymbolicPart]) -> Result<usize> {
        if let Some(index) = self.kind_of(position) {
            return Ok(index);
        }
        if self.kinds.len() == MOST_KINDS {
            return Err(Error::limit(format!("play leads to more than {MOST_KINDS} games and settings of `param`s")));
        }
        self.kinds.push(Kind::of(position));
        Ok(self.kinds.len() - 1)
    }

    fn translate(&mut self, sets: &Sets, rules: &Rules, kind: usize, reached: Option<Set>) -> Result<Behaviour> {
        let (parts, tuples) = (self.kinds[kind].symbolic_parts(sets)?, self.kinds[kind].layout.tuples(sets)?);
        let mut translator = Translator::new(sets, rules, &[], None);
        translator.reached = reached;
        let (mut ended, mut faults) = ([(); 3].map(|()| sets.truth(false)), Vec::new());
        for (index, part) in parts.iter().enumerate() {
            for (all, own) in ended.iter_mut().zip(translator.given(&tuples, |this| this.endings(part))?) {
                *all = sets.or(all, &own)?;
            }
            faults.extend(translator.faults.drain(..).map(|fault| (fault, index, None)));
        }
        let mut live = tuples;
        for ending in [Ending::Lose, Ending::Win, Ending::Draw] {
            ended[ending as usize] = sets.and(&ended[ending as usize], &live)?;
            live = sets.without(&live, &ended[ending as usize])?;
        }
        let mut moves = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            for (number, rule) in rules.world.program().game(part.instance.game()).rules.iter().enumerate() {
                let mut add = |this: &mut Translator, left: Rc<Sum>| match (self.keeps_sums, left.parts.len()) {
                    (true, 2..) => this.give_up("a split under misère play", rule.target.span).map(drop),
                    (false, STRIDE..) => this.give_up("a split into so many parts", rule.target.span).map(drop),
                    _ => self.add_move(this, &[&parts[..index], &left.parts, &parts[index + 1..]].concat(), &mut moves),
                };
                translator.given(&live, |this| {
                    this.within(part, |this, _| this.each_result(&rule.clauses, &rule.target, &mut add))
                })?;
                faults.extend(translator.faults.drain(..).map(|fault| (fault, index, Some(number))));
            }
        }
        Ok(Behaviour { ended, moves, faults })
    }

    /// Adds the moves on the translator's path, which leave these parts.
    fn add_move(&mut self, translator: &mut Translator, parts: &[SymbolicPart], moves: &mut Vec<Move>) -> Result<()> {
        let (sets, mut allowed, mut targets) = (translator.sets, translator.path()?, Vec::new());
        if allowed.is_empty() {
            return Ok(());
        }
        for position in self.positions(parts) {
            let (kind, mut tracks) = (self.add_kind(position)?, Vec::new());
            for (term, &own) in self.kinds[kind].terms(sets, position)?.iter().zip(&self.kinds[kind].layout.tracks) {
                if term.as_track() == Some(own) {
                    tracks.push(own);
                } else {
                    tracks.push(own + 1 + targets.len());
                    allowed = sets.and(&allowed, &sets.holds(own + 1 + targets.len(), term)?)?;
                }
            }
            targets.push(Target { kind, tracks });
        }
        let allowed = sets.exists(&Binder::tracks(&translator.binders), &allowed)?;
        match moves.iter_mut().find(|known| known.targets == targets) {
            Some(known) => known.allowed = sets.or(&known.allowed, &allowed)?,
            None => moves.push(Move { allowed, targets }),
        }
        Ok(())
    }
}
