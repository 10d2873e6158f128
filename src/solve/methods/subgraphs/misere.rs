//! Misère play in the games of [`super`]. Whole sums of pieces are searched. A piece is a mask of a graph that was asked
//! about, and gets its canonical form only when the search wants its moves.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::smallvec;

use super::local::{LocalMove, is_local};
use super::{BAD_MOVE, Shape, deleted_vertices, deletions, growth, local_moves, shape_of};
use crate::budget::Budget;
use crate::builtins::graph_of;
use crate::error::{ErrorKind, Result};
use crate::eval::{Flow, Rules};
use crate::graph::Graph;
use crate::graph::masks::{Mask, MaskGraph, members};
use crate::ir::Rule;
use crate::native::{Halt, PartRules, Sums, push_option};
use crate::solve::graph::outcome_of_value;
use crate::solve::method::{Declined, Method, NoAnswer, Pass, Reply};
use crate::solve::moves::WinningMoves;
use crate::solve::stats::Work;
use crate::solve::{Basis, Cache, Solver};
use crate::value::{Instance, Outcome, Part, Value};

pub struct MisereSubgraphs;

/// None for a game of another form.
#[derive(Default)]
struct State(FxHashMap<Rc<Instance>, Option<(Sums, Graphs)>>);

/// The two halves of a mask, and the place of its graph in [`Graphs::roots`].
type Key = [u64; 3];

#[derive(Default)]
struct Graphs {
    deletions: Vec<Rule>,
    roots: IndexMap<Graph, Root, FxBuildHasher>,
    /// The first piece of each shape.
    by_shape: FxHashMap<Shape, Key>,
    moves: u64,
}

struct Root {
    masks: MaskGraph,
    /// None where the interpreter must find the moves of each piece.
    moves: Option<Vec<LocalMove>>,
    expanded: u64,
}

impl Method for MisereSubgraphs {
    fn name(&self) -> &'static str {
        "misère sums of subgraphs"
    }

    fn outcome(&self, solver: &mut Solver, parts: &[Part], misere: bool) -> Reply<Outcome> {
        let value = if misere { value(solver, parts, 0)? } else { return Err(Pass) };
        Ok((outcome_of_value(value.unwrap_or(1).into()), Basis::Search))
    }

    fn misere_value(&self, solver: &mut Solver, parts: &[Part]) -> Reply<i64> {
        // A cycle has no value, though a search that stops at a winning move may never meet it.
        let are_local = with_pieces(solver, parts, |_, pieces, roots| {
            Ok(roots.iter().all(|&root| pieces.graphs.roots[root].moves.is_some()))
        })?;
        if !are_local && !solver.must_end(parts) {
            return Err(Pass);
        }
        Ok((value(solver, parts, u32::MAX)?.ok_or(Declined("its value is too large"))?.into(), Basis::Search))
    }

    /// The options stay masks, since as new graphs they would share only the pieces that have a canonical form.
    fn winning(&self, solver: &mut Solver, found: &mut WinningMoves) -> Reply<()> {
        let (origin, before) =
            (Some(found.origin.clone()).filter(|own| own.is_misere()).ok_or(Pass)?, found.progress());
        let done = with_pieces(solver, &origin.parts, |sums, pieces, roots| {
            let (rules, mut declined) = (pieces.rules, None);
            for (index, part) in origin.parts.iter().enumerate() {
                let mut moves = deleted_vertices(rules, part, &pieces.graphs.deletions)?.into_iter();
                let flow = rules.each_move(part, |rule, binders, result| {
                    let deleted = mask_of(moves.next().expect("the rules have the same binders"));
                    let is_lost = pieces.value(sums, roots, (index, deleted), 0).map(|value| value.is_some());
                    let is_over = is_lost.map(|is_lost| found.note(is_lost, index, rule, binders, result));
                    Ok(Flow::stop_if(is_over.map_err(|reason| declined = Some(reason)).unwrap_or(true)))
                })?;
                if flow == Flow::Stop {
                    break;
                }
            }
            declined.map_or(Ok(()), Err)
        });
        if matches!(done, Err(Declined(_))) {
            found.rewind(before);
        }
        done.map(|()| ((), Basis::Search))
    }

    fn work(&self, cache: &Cache) -> Vec<Work> {
        let games = cache.states.peek::<State>().into_iter().flat_map(|state| &state.0);
        let work = games.filter_map(|(instance, known)| {
            let (sums, Graphs { moves, .. }) = known.as_ref()?;
            Some(Work { game: instance.game(), method: self.name().into(), states: sums.len() as u64, moves: *moves })
        });
        work.collect()
    }
}

/// The misère value, unless it is above `largest`.
fn value(solver: &mut Solver, parts: &[Part], largest: u32) -> Result<Option<u32>, NoAnswer> {
    with_pieces(solver, parts, |sums, pieces, roots| pieces.value(sums, roots, (0, 0), largest))
}

/// `ask` gets the place of each part's graph.
fn with_pieces<T>(
    solver: &mut Solver,
    parts: &[Part],
    ask: impl FnOnce(&mut Sums, &mut Pieces, &[usize]) -> Result<T, NoAnswer>,
) -> Result<T, NoAnswer> {
    let (rules, instance) = (&solver.rules, &parts.first().filter(|_| solver.rules.has_claims).ok_or(Pass)?.instance);
    let fits = |part: &Part| matches!(&part.fields[..], [lists @ Value::List(_)] if lists.len() <= Mask::BITS.into());
    if !parts.iter().all(|part| fits(part) && part.instance == *instance) {
        return Err(Pass);
    }
    let new = |deletions| (Sums::new(size_of::<Key>() / 8), Graphs { deletions, ..Graphs::default() });
    let games = &mut solver.cache.states.get::<State>().0;
    let entry = games.entry(instance.clone()).or_insert_with(|| deletions(&rules.game(&parts[0])).map(new));
    let (sums, graphs) = entry.as_mut().ok_or(Pass)?;
    let mut pieces = Pieces { rules, instance, graphs };
    let roots = parts.iter().map(|part| pieces.root(part)).collect::<Result<Vec<_>>>();
    match roots.map_err(NoAnswer::from).and_then(|roots| ask(sums, &mut pieces, &roots)) {
        // The interpreter reports the fault, or finds the cycle.
        Err(NoAnswer::Failed(error)) if error.kind() == ErrorKind::Program => {
            *entry = None;
            Err(Declined(BAD_MOVE))
        }
        answer => answer,
    }
}

fn mask_of(vertices: impl IntoIterator<Item = usize>) -> Mask {
    vertices.into_iter().fold(0, |set, vertex| set | 1 << vertex)
}

fn unpack(key: &[u64]) -> (Mask, usize) {
    (Mask::from(key[0]) | Mask::from(key[1]) << 64, key[2] as usize)
}

impl Root {
    /// The keys of the pieces of `rest`, each of which holds a vertex of `border`.
    fn keys(&self, place: usize, rest: Mask, border: Mask) -> impl Iterator<Item = Key> {
        let pieces = self.masks.pieces(rest, border).into_iter().map(|piece| self.masks.representative(piece));
        pieces.map(move |piece| [piece as u64, (piece >> 64) as u64, place as u64])
    }
}

struct Pieces<'a> {
    rules: &'a Rules,
    instance: &'a Rc<Instance>,
    graphs: &'a mut Graphs,
}

impl Pieces<'_> {
    fn root(&mut self, part: &Part) -> Result<usize> {
        let (graph, Graphs { deletions, roots, .. }) = (graph_of(&part.fields[0], self.budget())?, &mut *self.graphs);
        if let Some(place) = roots.get_index_of(&graph) {
            return Ok(place);
        }
        let moves = deletions.iter().all(is_local).then(|| local_moves(self.rules, part, deletions)).transpose()?;
        let moves = moves.filter(|moves| moves.iter().all(LocalMove::always_deletes));
        let is_small = graph.order() <= self.rules.world.tuning.small_graph;
        let masks = if is_small { MaskGraph::without_symmetries(&graph) } else { MaskGraph::new(&graph) };
        Ok(roots.insert_full(graph, Root { masks, moves, expanded: 0 }).0)
    }

    /// Of the sum of these graphs, once the one at `index` has lost these vertices.
    fn value(
        &mut self,
        sums: &mut Sums,
        roots: &[usize],
        (index, deleted): (usize, Mask),
        largest: u32,
    ) -> Result<Option<u32>, NoAnswer> {
        let keys = roots.iter().enumerate().flat_map(|(at, &place)| {
            let root = &self.graphs.roots[place];
            let rest = root.masks.all() & if at == index { !deleted } else { Mask::MAX };
            root.keys(place, rest, rest)
        });
        match sums.value(&Vec::from_iter(keys), largest, self) {
            Ok(value) => value.map_err(Declined),
            Err(Halt::Limit(error)) => Err(error.into()),
            Err(_) => Err(Declined("it has too many pieces")),
        }
    }
}

impl PartRules for Pieces<'_> {
    fn list(&mut self, key: &[u64]) -> Result<(Vec<u64>, bool), Halt> {
        let (Graphs { deletions, roots, by_shape, moves }, budget) = (&mut *self.graphs, &self.rules.world.budget);
        let ((piece, place), mut listed) = (unpack(key), Vec::new());
        let (graph, root) = roots.get_index_mut(place).expect("a key has a root");
        let names = || Vec::from_iter(members(piece));
        root.expanded += 1;
        if root.expanded < self.rules.world.tuning.pieces_by_shape || !root.masks.is_regular() || root.moves.is_none() {
            budget.make_room(growth(by_shape))?;
            let first =
                *by_shape.entry(shape_of(&graph.induced(&names()), budget)?).or_insert([key[0], key[1], key[2]]);
            if first != key {
                push_option(&mut listed, [first].into_iter());
                return Ok((listed, true));
            }
        }
        let delete = |deleted: Mask| {
            *moves += 1;
            push_option(&mut listed, root.keys(place, piece & !deleted, root.masks.around(deleted)));
        };
        if let Some(local) = &root.moves {
            local.iter().filter(|own| own.needs & !piece == 0).map(|own| own.deletes & piece).for_each(delete);
        } else {
            let names = names();
            let part = Part { instance: self.instance.clone(), fields: smallvec![graph.induced(&names).into()] };
            let deleted = deleted_vertices(self.rules, &part, deletions)?.into_iter();
            deleted.map(|vertices| mask_of(vertices.iter().map(|&vertex| names[vertex]))).for_each(delete);
        }
        Ok((listed, false))
    }

    fn size_and_hardness(&self, key: &[u64]) -> (u32, u32) {
        let (piece, place) = unpack(key);
        (piece.count_ones(), piece.count_ones() + self.graphs.roots[place].masks.degree_sum(piece) / 2)
    }

    fn poll(&mut self, positions: u64, steps: u64) -> Result<(), Halt> {
        self.budget().set_task(&self.instance.signature.name, positions);
        self.budget().spend(steps)?;
        Ok(self.budget().yield_turn()?)
    }

    fn budget(&self) -> &Budget {
        &self.rules.world.budget
    }
}
