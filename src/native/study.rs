//! One question about one game with one setting of its `param`s: picks the table, has the rules compiled for it, and
//! starts again whenever a guess about sizes proves wrong.

use super::compile::{Code, Plan, Refusal, Sink, Task};
use super::coordinates::Coordinates;
use super::dense::Dense;
use super::family::Family;
use super::hashed::{self, Hashed, Method};
use super::keys::{Layout, NARROW_ENTRY, WIDE_ENTRY, push_leaf_types};
use super::machine::{Halt, MAX_DIMENSIONS, Machine};
use super::outcomes::{DenseOutcomes, HashedOutcomes};
use super::retrograde;
use super::words::{Frame, Masks, Pool, Unfit};
use super::{Goal, Library, Verdict};
use crate::error::Result;
use crate::eval::negative_in;
use crate::ir::{ExprKind, GameId, IntOp, Type};
use crate::value::{Instance, Value};
use std::rc::Rc;

/// A list in more dimensions than this is mostly sorted, or fills its box thinly in some other way.
const MAX_DIMENSIONS_WITH_LISTS: usize = 4;

pub enum Store {
    Undecided,
    Dense(Dense),
    Hashed(Hashed),
    Declined(&'static str),
}

pub struct Study {
    pub instance: Rc<Instance>,
    pub goal: Goal,
    pub machine: Box<Machine>,
    pub store: Store,
    pub has_cycles: bool,
    pub method: Method,
    pub family: Family,
    /// Whether the `param`s are compiled in.
    specialised: bool,
    masks: Masks,
    failed_frames: Vec<Frame>,
    /// The least that a hash table's entries need.
    entry_bits: u32,
    /// What the code reads the `param`s from otherwise.
    params: Pool,
    /// For the store as it is now.
    code: Option<Rc<Code>>,
    /// See `DenseOutcomes`.
    numbers: Vec<u32>,
    /// Of each list among the coordinates of a dense table.
    pub lengths: Vec<usize>,
    /// What the coordinates in the queries to come do not exceed, if that is known.
    largest: Vec<i64>,
}

impl Study {
    pub fn new(
        library: &mut Library,
        instance: Rc<Instance>,
        (games, moving): (&[GameId], &[usize]),
        goal: Goal,
    ) -> Study {
        let program = library.rules.world.program();
        let family = Family::new(games.iter().map(|&game| program.game(game).clone()).collect(), moving);
        Study {
            store: Store::Undecided,
            machine: Box::new(Machine::new(library.rules.clone(), instance.signature.name.clone())),
            specialised: library.specialises(&instance),
            instance,
            goal,
            has_cycles: false,
            method: if goal == (Goal::Value { misere: false })
                && family.members.iter().all(|game| game.endings.is_empty())
            {
                Method::Trial
            } else {
                Method::Full
            },
            family,
            masks: Masks { ints: true, boards: Some(Frame::SQUARE) },
            entry_bits: if goal.is_remoteness() { WIDE_ENTRY } else { NARROW_ENTRY },
            failed_frames: Vec::new(),
            params: Pool::default(),
            code: None,
            numbers: Vec::new(),
            lengths: Vec::new(),
            largest: Vec::new(),
        }
    }

    /// The verdict on a position in a dense table, if that takes no change of plan.
    #[inline(always)]
    pub fn solve_quickly(&mut self, fields: &[i64]) -> Result<Option<Verdict>> {
        let Store::Dense(dense) = &mut self.store else { return Ok(None) };
        let Some(index) = dense.shape.index(fields) else { return Ok(None) };
        match (dense.get(index), &self.code) {
            // SAFETY: `self.code` is dropped whenever the store changes.
            (None, Some(code)) => match unsafe { dense.solve(index, fields, self.goal, code, &mut self.machine) } {
                Ok(verdict) => Ok(Some(verdict)),
                Err(Halt::Limit(error)) => Err(self.machine.blame(error)),
                Err(_) => Ok(None),
            },
            (known, _) => Ok(known),
        }
    }

    /// See [`Dense::values_after`].
    pub fn values_after(&mut self, row: (&[i64], &[i64]), largest: &[i64], values: &mut [i64]) -> Result<usize> {
        let Store::Dense(dense) = &mut self.store else { return Ok(0) };
        if !self.largest.iter().eq(largest) {
            self.largest = largest.to_vec();
        }
        dense.expect(largest);
        match (&self.code, dense.shape.index(row.0)) {
            // SAFETY: `self.code` is dropped whenever the store changes.
            (Some(code), Some(_)) => unsafe { dense.values_after(row, self.goal, code, &mut self.machine, values) }
                .map_err(|error| self.machine.blame(error)),
            _ => Ok(0),
        }
    }

    /// None if the interpreter must do it.
    pub fn solve(&mut self, library: &mut Library, fields: &[Value]) -> Result<Option<Verdict>> {
        let mut cyclic = false;
        while !matches!(self.store, Store::Declined(_)) {
            let adapted = match self.attempt(library, fields, cyclic) {
                Ok(Some(verdict)) => return Ok(Some(verdict)),
                Ok(None) => self.make_room(fields),
                Err(Halt::Cycle) if !self.goal.is_value() => {
                    // Only a hash table is searched for a remoteness, but a dense one is labelled faster.
                    if self.goal.is_remoteness() && !self.has_cycles {
                        self.replace_store(Store::Undecided);
                    }
                    (cyclic, self.has_cycles) = (true, true);
                    Ok(())
                }
                Err(Halt::Misfit) => {
                    let mut words = &self.machine.exchange[..];
                    // SAFETY: with this status the code leaves a target's fields in the exchange.
                    let misfit = self.family.types.iter().map(|ty| unsafe { self.masks.read(&mut words, ty) });
                    self.make_room(&misfit.collect::<Vec<_>>())
                }
                Err(Halt::Overflow) => self.widen(),
                Err(other) => Err(other),
            };
            match adapted {
                Ok(()) => {}
                Err(Halt::Limit(error)) => return Err(self.machine.blame(error)),
                Err(Halt::Unfit(Unfit::IntSet)) if self.masks.ints => {
                    self.change_masks(Masks { ints: false, ..self.masks })
                }
                Err(Halt::Unfit(Unfit::Board)) if self.masks.boards.is_some() => {
                    self.failed_frames.extend(self.masks.boards);
                    let frame = self.frames_for(fields).find(|frame| !self.failed_frames.contains(frame));
                    self.change_masks(Masks { boards: frame, ..self.masks });
                }
                Err(Halt::Decline(reason)) => self.replace_store(Store::Declined(reason)),
                Err(Halt::Cycle) => self.replace_store(Store::Declined("it has cycles")),
                Err(_) => self.replace_store(Store::Declined("a collection is too long")),
            }
        }
        Ok(None)
    }

    fn replace_store(&mut self, store: Store) {
        (self.store, self.code, self.numbers) = (store, None, Vec::new());
    }

    fn change_masks(&mut self, masks: Masks) {
        (self.masks, self.machine.interner) = (masks, Default::default());
        self.replace_store(Store::Undecided);
    }

    /// Frames that hold the boards in the fields.
    fn frames_for(&self, fields: &[Value]) -> impl Iterator<Item = Frame> {
        fn extend(value: &Value, ty: &Type, size: &mut [i64; 2]) {
            match ty {
                _ if *ty == Type::board() => {
                    value.as_slice().iter().flat_map(|cell| cell.as_slice().iter().zip(0..)).for_each(
                        |(place, axis)| {
                            size[axis] = size[axis].max(place.as_int().saturating_add(1));
                        },
                    )
                }
                Type::Tuple(members) => {
                    value.as_slice().iter().zip(&**members).for_each(|(member, ty)| extend(member, ty, size))
                }
                _ => {}
            }
        }
        let mut size = [1, 1];
        fields.iter().zip(&self.family.types).for_each(|(value, ty)| extend(value, ty, &mut size));
        Frame::around(size[0], size[1])
    }

    fn words_of(&self, fields: &[Value], pool: &mut Pool) -> Result<Vec<i64>, Halt> {
        let mut words = Vec::new();
        for (value, ty) in fields.iter().zip(&self.family.types) {
            self.masks.write(value, ty, &mut words, pool).map_err(Halt::Unfit)?;
        }
        Ok(words)
    }

    /// In the dense table, unless a list has another length.
    fn coordinates(&self, fields: &[Value]) -> Option<Vec<i64>> {
        let Coordinates { ints, lengths } = Coordinates::of(fields, &self.family.types, MAX_DIMENSIONS)?;
        lengths.iter().eq(&self.lengths).then_some(ints)
    }

    /// None if the position does not fit the store.
    fn attempt(&mut self, library: &mut Library, fields: &[Value], cyclic: bool) -> Result<Option<Verdict>, Halt> {
        let mut pool = Pool::default();
        let words = match self.store {
            Store::Dense(_) if let Some(ints) = self.coordinates(fields) => ints,
            Store::Dense(_) => return Ok(None),
            _ => self.words_of(fields, &mut pool)?,
        };
        let (key, known) = match &self.store {
            Store::Dense(dense) if let Some(index) = dense.shape.index(&words) => {
                (vec![index as u64], dense.get(index))
            }
            // SAFETY: the words were just made from values of the fields' types.
            Store::Hashed(hashed)
                if let Some(key) = unsafe { hashed.layout.key(&words, self.masks, &mut self.machine.interner) } =>
            {
                let known = hashed::verdict_of(hashed.table.get::<0>(&key));
                (key, known)
            }
            _ => return Ok(None),
        };
        if known.is_some() {
            return Ok(known);
        }
        let cyclic = cyclic || (self.goal.is_remoteness() && matches!(self.store, Store::Dense(_)));
        let code = match &self.code {
            _ if cyclic => self.compiled(library, true)?,
            Some(code) => code.clone(),
            None => self.compiled(library, false).map(|code| self.code.insert(code).clone())?,
        };
        let (goal, machine) = (self.goal, &mut *self.machine);
        // SAFETY: the code was compiled for the store as it is now, and the key made by that store.
        unsafe {
            match (&mut self.store, cyclic) {
                (Store::Dense(dense), false) => {
                    return dense.solve(key[0] as usize, &words, goal, &code, machine).map(Some);
                }
                (Store::Hashed(hashed), false) => {
                    return hashed.solve(&key, goal, &mut self.method, &code, machine).map(Some);
                }
                (Store::Dense(dense), true) => {
                    // After a labelling that stops short the numbers mean nothing, and are not put back.
                    let mut numbers = std::mem::take(&mut self.numbers);
                    if numbers.len() != dense.volume() {
                        machine.rules.world.budget.make_room(4 * dense.volume())?;
                        numbers = vec![0; dense.volume()];
                    }
                    retrograde::label(&mut DenseOutcomes(dense, &mut numbers), &key, goal, &code, machine)?;
                    self.numbers = numbers;
                }
                (Store::Hashed(hashed), true) => {
                    retrograde::label(&mut HashedOutcomes::new(hashed), &key, goal, &code, machine)?
                }
                _ => unreachable!("the position has a key"),
            }
        }
        self.attempt(library, fields, false)
    }

    /// Of the code for the store, which `lists` the options even where it could fold them.
    fn plan(&self, library: &Library, lists: bool) -> Plan {
        let sink = match (&self.store, self.goal) {
            (Store::Hashed(hashed), _) => Sink::Keys(hashed.layout.clone()),
            (Store::Dense(dense), Goal::Value { .. }) => Sink::Mex(dense.entry_bytes()),
            _ if !lists => Sink::Wins,
            _ => Sink::Indexes,
        };
        let constants = self.specialised.then(|| self.instance.clone());
        let same_as = library.settings.same_as && !self.family.first().same_as.is_empty();
        Plan {
            task: Task::Position,
            lengths: if matches!(self.store, Store::Dense(_)) { self.lengths.clone() } else { Vec::new() },
            sink,
            misere: self.goal.is_misere(),
            masks: self.masks,
            constants,
            same_as,
            counts_moves: library.settings.stats,
        }
    }

    fn compiled(&mut self, library: &mut Library, lists: bool) -> Result<Rc<Code>, Halt> {
        if !self.specialised && self.code.is_none() {
            let mut words = Vec::new();
            self.params.clear();
            let params = self.instance.params.iter().zip(&self.family.first().params).enumerate();
            for (_, (value, param)) in params.filter(|param| !self.family.moving_params.contains(&param.0)) {
                self.masks.write(value, &param.field.ty, &mut words, &mut self.params).map_err(Halt::Unfit)?;
            }
            self.machine.registers.params = self.params.store(&words);
        }
        let plan = self.plan(library, lists);
        library.code(&self.family, plan)?.map_err(|refusal| match refusal {
            Refusal::Form(reason) => Halt::Decline(reason),
            Refusal::NotLinear => unreachable!("such a rule is compiled move by move"),
            Refusal::Unfit(unfit) => Halt::Unfit(unfit),
        })
    }

    /// Changes the store to one that holds this position too.
    fn make_room(&mut self, fields: &[Value]) -> Result<(), Halt> {
        if fields.iter().zip(&self.family.naturals).any(|(value, naturals)| negative_in(naturals, value).is_some()) {
            return Err(Halt::Decline("a move leaves a field's type"));
        }
        let (mut pool, mut types) = (Pool::default(), Vec::new());
        let words = self.words_of(fields, &mut pool)?;
        self.family.types.iter().for_each(|ty| push_leaf_types(ty, &mut types));
        if matches!(self.store, Store::Undecided)
            && (self.has_cycles || !self.goal.is_remoteness())
            && let Some(Coordinates { ints, lengths }) = Coordinates::of(fields, &self.family.types, MAX_DIMENSIONS)
            && (lengths.is_empty() || (1..=MAX_DIMENSIONS_WITH_LISTS).contains(&ints.len()))
        {
            let dense = if self.goal.is_remoteness() { Dense::wide(ints.len()) } else { Dense::new(ints.len()) };
            (self.store, self.lengths) = (Store::Dense(dense), lengths);
        }
        // Fields that are used as bits tend to fill a table thinly.
        let trusted = self.machine.tuning.dense_volume / if self.uses_bits() { 4 } else { 1 };
        if let (Some(ints), Store::Dense(dense)) = (self.coordinates(fields), &mut self.store) {
            let affordable = self.machine.rules.world.budget.bytes_left() / 2 / dense.entry_bytes();
            let most = trusted.max(dense.filled().saturating_mul(32).try_into().unwrap_or(usize::MAX)).min(affordable);
            let slowness = if ints.len() <= 2 { 1 } else { 2 };
            let shapes = [(slowness, &self.largest[..]), (slowness, &[]), (8, &[])]
                .map(|(slowness, largest)| dense.shape.holding(&ints, slowness, largest));
            if let Some(shape) =
                shapes.into_iter().flatten().find(|shape| shape.volume().is_some_and(|volume| volume <= most))
            {
                dense.reshape(shape, &mut self.machine)?;
                self.numbers = Vec::new();
                return Ok(());
            }
        }
        let old = if let Store::Hashed(hashed) = &self.store { Some(&hashed.layout) } else { None };
        // SAFETY: the words were just made from values of these types.
        let layout = unsafe { Layout::holding(old, &types, &words, self.masks, self.entry_bits) };
        self.replace_store(Store::Hashed(Hashed::new(layout)));
        Ok(())
    }

    fn uses_bits(&self) -> bool {
        let mut found = false;
        for expr in self.family.members.iter().flat_map(|game| game.expressions()) {
            expr.walk(&mut |inner| {
                found |= matches!(inner.kind, ExprKind::Arithmetic(IntOp::And | IntOp::Or | IntOp::Xor, ..))
            });
        }
        found
    }

    fn widen(&mut self) -> Result<(), Halt> {
        self.code = None;
        match &mut self.store {
            Store::Dense(dense) => {
                self.machine.rules.world.budget.make_room(2 * dense.entry_bytes() * dense.volume())?;
                if dense.widen() {
                    return Ok(());
                }
            }
            Store::Hashed(hashed) if hashed.layout.entry_bits < WIDE_ENTRY => {
                self.entry_bits = WIDE_ENTRY;
                *hashed = Hashed::new(hashed.layout.with_wide_entries());
                return Ok(());
            }
            _ => {}
        }
        Err(Halt::Decline("its values are too large"))
    }
}
