//! One query in a statement's code. Loops mostly ask about positions in a row, so the answers to the next few are
//! fetched together, and the code looks among those first.

use std::rc::Rc;

use super::backoff::Backoff;
use super::coordinates::take_value;
use crate::error::Result;
use crate::eval::{ParamValues, Rules};
use crate::ir::Query;
use crate::value::{Instance, Part, Play, Position, Value};

/// Coordinates, and `param`s that vary.
pub const MOST_WORDS: usize = 12;
const MOST_AHEAD: usize = 512;
/// A guard may skip so many positions of a row.
const LONGEST_GAP: i64 = 16;

/// What answers the queries. A bool is 0 or 1, and an outcome its place in P, N, D.
pub trait Solve {
    fn answer(&mut self, asked: &Asked, coordinates: &[i64]) -> Result<i64>;

    /// Writes the answers for the positions that follow one that was just asked about, as long as they take no search,
    /// and counts them. Nobody may ever ask for these, so a fault in the rules only ends the row.
    fn answers_after(&mut self, asked: &Asked, first: &[i64], steps: &[i64], answers: &mut [i64]) -> Result<usize>;
}

/// A query about one part, but for its coordinates.
pub struct Asked {
    pub query: Query,
    pub instance: Rc<Instance>,
    pub misere: bool,
    /// Of the lists in the fields.
    pub lengths: Vec<usize>,
    /// What each coordinate is known not to exceed.
    pub largest: Vec<i64>,
}

impl Asked {
    pub fn position(&self, rules: &Rules, mut coordinates: &[i64]) -> Position {
        let (program, mut lengths) = (rules.world.program(), &self.lengths[..]);
        let fields = program.game(self.instance.game()).fields.iter();
        let fields = fields.map(|field| take_value(&mut coordinates, &mut lengths, &field.ty)).collect();
        Position::of(Part { instance: self.instance.clone(), fields }).with_play(Play::of(self.misere))
    }
}

/// The answers for the words `first + place * steps`, with `place` below `count`.
#[repr(C)]
pub struct AnswerRow {
    pub count: i64,
    /// The same where only the last coordinate varies, and rises by 1. Otherwise 0.
    pub rising_count: i64,
    /// The place that the code read last.
    pub last_read: i64,
    pub first: [i64; MOST_WORDS],
    pub steps: [i64; MOST_WORDS],
    /// Zero, but for one word whose step is 1 or -1, and which so tells the place.
    pub weights: [i64; MOST_WORDS],
    pub answers: [i64; MOST_AHEAD],
}

pub struct QueryCache {
    pub row: AnswerRow,
    asked: Asked,
    /// The ints among them that vary come first, and are the last words of each query.
    settings: ParamValues,
    varying: usize,
    /// How far the loop has come along this row, and how long the one before was.
    covered: usize,
    last_length: usize,
    backoff: Backoff,
}

impl QueryCache {
    /// Where `param`s vary, the instance in `asked` only stands in until the first query.
    pub fn new(asked: Asked, settings: ParamValues, varying: usize) -> QueryCache {
        let [first, steps, weights] = [[0; MOST_WORDS]; 3];
        let row =
            AnswerRow { count: 0, rising_count: 0, last_read: 0, first, steps, weights, answers: [0; MOST_AHEAD] };
        QueryCache { row, asked, settings, varying, covered: 0, last_length: 0, backoff: Backoff::default() }
    }

    pub fn words(&self) -> usize {
        self.asked.largest.len() + self.varying
    }

    pub fn last_coordinate(&self) -> Option<usize> {
        self.asked.largest.len().checked_sub(1)
    }

    /// For words that are not in the row, which then starts with them.
    pub fn answer(&mut self, words: &[i64], solver: &mut dyn Solve, rules: &Rules) -> Result<i64> {
        let (coordinates, params) = words.split_at(self.asked.largest.len());
        self.row.rising_count = 0;
        let is_same_game = self.row.count > 0 && params.iter().eq(&self.row.first[coordinates.len()..words.len()]);
        if !is_same_game && self.varying > 0 {
            self.row.count = 0;
            self.set_params(params, rules)?;
        }
        let answer = solver.answer(&self.asked, coordinates)?;
        if is_same_game {
            self.follow(coordinates);
        } else {
            self.end_row();
        }
        let row = &mut self.row;
        row.first.iter_mut().zip(words).for_each(|(first, &word)| *first = word);
        (row.count, row.last_read, row.answers[0]) = (1, 0, answer);

        // As far as the row before went, and beyond that twice as far each time.
        let wanted = (self.covered + 1).abs_diff(self.last_length).min(self.last_length.max(self.covered));
        if wanted > 0 && self.backoff.is_due() {
            let ahead = &mut row.answers[1..=wanted.min(MOST_AHEAD - 1)];
            let found = solver.answers_after(&self.asked, coordinates, &row.steps[..coordinates.len()], ahead)?;
            self.backoff.record(found > 0);
            row.count += found as i64;
            let rises =
                matches!(&row.steps[..coordinates.len()], [others @ .., 1] if others.iter().all(|&step| step == 0));
            row.rising_count = if rises { row.count } else { 0 };
        }
        Ok(answer)
    }

    #[inline]
    fn set_params(&mut self, ints: &[i64], rules: &Rules) -> Result<()> {
        let instance = &mut self.asked.instance;
        // Where every `param` is given and none is negative, no default matters and nothing can fail.
        if instance.params.len() == self.settings.len() && ints.iter().all(|&int| int >= 0) {
            let indexes = self.settings.iter().map(|setting| setting.0);
            *instance = Rc::new(instance.with_ints(indexes.zip(ints.iter().copied())));
            return Ok(());
        }
        self.settings.iter_mut().zip(ints).for_each(|(setting, &int)| setting.1 = Value::Int(int));
        *instance = rules.interpret(|run| run.instantiate(instance.game(), self.settings.clone(), None))?;
        Ok(())
    }

    fn end_row(&mut self) {
        self.last_length = std::mem::take(&mut self.covered) + self.row.last_read as usize + 1;
    }

    /// Learns from the way between the last query and this one.
    fn follow(&mut self, coordinates: &[i64]) {
        let row = &mut self.row;
        let gaps = || coordinates.iter().zip(&row.first).map(|(own, &first)| own.wrapping_sub(first));
        let place =
            gaps().zip(&row.weights).fold(0i64, |sum, (gap, &weight)| sum.wrapping_add(gap.wrapping_mul(weight)));
        if (1..row.count + LONGEST_GAP).contains(&place)
            && gaps().zip(&row.steps).all(|(gap, &step)| gap == place.wrapping_mul(step))
        {
            self.covered += place as usize;
            return;
        }
        let has_no_direction = self.covered == 0 && row.last_read == 0;
        let unit_axis = gaps().position(|gap| gap.unsigned_abs() == 1);
        if let Some(axis) = unit_axis.filter(|_| has_no_direction && gaps().all(|gap| gap.unsigned_abs() < 1 << 16)) {
            row.steps.iter_mut().zip(gaps()).for_each(|(step, gap)| *step = gap);
            row.weights = std::array::from_fn(|other| if other == axis { row.steps[axis] } else { 0 });
        }
        self.end_row();
    }
}
