//! Games that delete vertices from a graph, and say with `same as` that only the shapes of its pieces matter.
//!
//! Every position is then a set of the first graph's vertices. The interpreter runs the rules only to learn what a move
//! deletes. A canonical form is dear, so a piece is first looked up by its vertices, and only then by its shape.

mod local;
pub mod misere;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use self::local::{Board, Lasting, LocalMove};
use crate::budget::Budget;
use crate::builtins::graph_of;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Flow, Rules};
use crate::graph::masks::Mask;
use crate::graph::{Graph, REMOVED};
use crate::ir::{Builtin, Clause, Expr, ExprKind, Game, Pattern, Rule, SameAs, Slot, Type};
use crate::solve::graph::mex;
use crate::solve::method::{Declined, Method, Pass, Reply, lone};
use crate::solve::moves::WinningMoves;
use crate::solve::stats::Work;
use crate::solve::{Basis, Cache, Solver, Worth};
use crate::value::{Instance, Outcome, Part, Value};

pub struct Subgraphs;

const BAD_MOVE: &str = "a move fails, or deletes nothing";

/// None for a game of another form.
#[derive(Default)]
struct State(FxHashMap<Rc<Instance>, Option<Known>>);

struct Known {
    deletions: Vec<Rule>,
    /// SG values.
    by_shape: FxHashMap<Shape, i64>,
    moves: u64,
    /// None unless all the rules are [`local`].
    local: Option<Lasting>,
    /// The last graph of such a game, since a report asks several questions about one.
    board: Option<Board>,
}

/// The edges of a piece's canonical form.
type Shape = Box<[u16]>;

impl Method for Subgraphs {
    fn name(&self) -> &'static str {
        "subgraphs by shape"
    }

    fn worth(&self, solver: &mut Solver, parts: &[Part]) -> Reply<Worth> {
        let part = lone(parts)?;
        let value = with_known(solver, part, |rules, known, root| {
            if let Some(mut search) = known.local_search(rules, part, root)? {
                return search.value().map(Some);
            }
            let (all, by_vertices) = (Vec::from_iter(0..root.order()), FxHashMap::default());
            Search { rules, instance: &part.instance, known, root, by_vertices }.rest(root, &all, &[]).map(Some)
        })?;
        Ok((Worth::Nimber(value.0), value.1))
    }

    fn outcome(&self, solver: &mut Solver, parts: &[Part], misere: bool) -> Reply<Outcome> {
        let part = lone(parts).ok().filter(|_| !misere).ok_or(Pass)?;
        with_known(solver, part, |rules, known, root| {
            let is_lost = known.local_search(rules, part, root)?.map(|mut search| search.rest_is(0, 0)).transpose()?;
            Ok(is_lost.map(|is_lost| if is_lost { Outcome::P } else { Outcome::N }))
        })
    }

    fn winning(&self, solver: &mut Solver, found: &mut WinningMoves) -> Reply<()> {
        match found.origin.parts.len() == 1 && !found.origin.is_misere() {
            true => self.moves_to_value(solver, found, 0, 0),
            false => Err(Pass),
        }
    }

    fn moves_to_value(&self, solver: &mut Solver, found: &mut WinningMoves, index: usize, value: i64) -> Reply<()> {
        let (part, before) = (&found.origin.parts[index].clone(), found.progress());
        with_known(solver, part, |rules, known, root| {
            let Some(mut search) = known.local_search(rules, part, root)? else { return Ok(None) };
            // A list that names a neighbour twice may give a move twice, so the part's own lists are gone through.
            let mut moves = local_moves(rules, part, search.deletions)?.into_iter();
            let flow = rules.each_move(part, |rule, binders, result| {
                let wins = search.rest_is(moves.next().expect("the rules have the same binders").deletes, value)?;
                Ok(Flow::stop_if(found.note(wins, index, rule, binders, result)))
            });
            flow.map(|_| Some(()))
        })
        .inspect_err(|reason| {
            if matches!(reason, Declined(_)) {
                found.rewind(before);
            }
        })
    }

    fn work(&self, cache: &Cache) -> Vec<Work> {
        let mut work = Vec::new();
        for (instance, known) in cache.states.peek::<State>().into_iter().flat_map(|state| &state.0) {
            let Some(Known { by_shape, moves, local, .. }) = known else { continue };
            let own =
                |method: &str, states, moves| Work { game: instance.game(), method: method.into(), states, moves };
            work.push(own(self.name(), by_shape.len() as u64, *moves));
            work.extend(local.as_ref().map(|local| own("subgraphs by value", local.pieces, local.moves)));
        }
        work.retain(|work| work.states > 0);
        work
    }
}

/// Answers a question about a part of a game of this form. None from `ask` passes.
fn with_known<T>(
    solver: &mut Solver,
    part: &Part,
    ask: impl FnOnce(&Rules, &mut Known, &Graph) -> Result<Option<T>>,
) -> Reply<T> {
    let ([lists @ Value::List(_)], true) = (&part.fields[..], solver.rules.has_claims) else { return Err(Pass) };
    let (rules, games) = (&solver.rules, &mut solver.cache.states.get::<State>().0);
    let entry = games.entry(part.instance.clone()).or_insert_with(|| deletions(&rules.game(part)).map(Known::new));
    let known = entry.as_mut().filter(|_| lists.len() < u16::MAX.into()).ok_or(Pass)?;
    match graph_of(lists, &rules.world.budget).and_then(|root| ask(rules, known, &root)) {
        Ok(answer) => Ok((answer.ok_or(Pass)?, Basis::Search)),
        Err(error) if error.kind() != ErrorKind::Program => Err(error.into()),
        // The interpreter reports the fault, or finds the cycle.
        Err(_) => {
            *entry = None;
            Err(Declined(BAD_MOVE))
        }
    }
}

impl Known {
    fn new(deletions: Vec<Rule>) -> Known {
        let local = deletions.iter().all(local::is_local).then(Lasting::default);
        Known { deletions, by_shape: FxHashMap::default(), moves: 0, local, board: None }
    }

    /// None if the rules or the graph do not suit it.
    fn local_search<'a>(
        &'a mut self,
        rules: &'a Rules,
        part: &'a Part,
        root: &Graph,
    ) -> Result<Option<local::Search<'a>>> {
        let Some(lasting) = self.local.as_mut().filter(|_| root.order() <= Mask::BITS as usize) else {
            return Ok(None);
        };
        if self.board.as_ref().is_none_or(|board| board.graph != *root) {
            let moves = local_moves(rules, part, &self.deletions)?;
            self.board = moves.iter().all(LocalMove::always_deletes).then(|| Board::new(root.clone(), moves));
        }
        let (deletions, budget, game) = (&self.deletions, &rules.world.budget, &part.instance.signature.name);
        let pieces_by_shape = rules.world.tuning.pieces_by_shape;
        Ok(self.board.as_mut().map(|board| local::Search { board, lasting, deletions, budget, game, pieces_by_shape }))
    }
}

fn local_moves(rules: &Rules, part: &Part, deletions: &[Rule]) -> Result<Vec<LocalMove>> {
    let (mut moves, add) = (Vec::new(), |set: Mask, vertex: Value| set | 1 << vertex.as_int());
    rules.each_move_by(part, deletions, |_, binders, _| {
        let (deleted, named) = binders.split_last().expect("the last binder is what it deletes");
        moves.push(LocalMove { needs: named.iter().cloned().fold(0, add), deletes: deleted.items().fold(0, add) });
        Ok(Flow::Continue)
    })?;
    Ok(moves)
}

fn arguments(expr: &Expr, wanted: Builtin) -> Option<&[Expr]> {
    if let ExprKind::Builtin(builtin, arguments) = &expr.kind {
        (*builtin == wanted).then_some(arguments)
    } else {
        None
    }
}

fn is_slot(expr: &Expr, slot: Slot) -> bool {
    matches!(expr.kind, ExprKind::Local(used) if used == slot)
}

fn shape_of(piece: &Graph, budget: &Budget) -> Result<Shape> {
    Ok(piece.canonical_piece(budget)?.edges().flat_map(|(a, b)| [a as u16, b as u16]).collect())
}

/// The game's rules, each with one more binder: the vertices that it deletes.
///
/// The game must say `same as sum(G(canonical(piece)) for piece in pieces(g))`, and move to `G(without(g, ...))`.
fn deletions(game: &Game) -> Option<Vec<Rule>> {
    fn own_field<'a>(expr: &'a Expr, game: &Game) -> Option<&'a Expr> {
        let ExprKind::Build(build) = &expr.kind else { return None };
        (build.game == game.signature.id && build.params.is_empty()).then(|| &build.fields[0])
    }
    let [SameAs { target, condition: None, .. }] = &game.same_as[..] else { return None };
    let ExprKind::Comprehension(terms) = &arguments(target, Builtin::Sum)?[0].kind else { return None };
    let [Clause::For(Pattern::Local(piece), pieces)] = &terms.clauses[..] else { return None };
    let goes_by_shapes = matches!(arguments(target, Builtin::Sum)?[0].ty, Type::List(_))
        && is_slot(&arguments(pieces, Builtin::Pieces)?[0], 0)
        && is_slot(&arguments(own_field(&terms.item, game)?, Builtin::Canonical)?[0], *piece);
    let deletion = |rule: &Rule| {
        let field = own_field(&rule.target, game)?;
        let field = arguments(field, Builtin::Canonical).map_or(field, |inner| &inner[0]);
        let [_, deleted] = arguments(field, Builtin::Without).filter(|both| is_slot(&both[0], 0))? else { return None };
        let (span, mut clauses) = (rule.span, rule.clauses.clone());
        let only = Expr { kind: ExprKind::Collection(vec![deleted.clone()]), ty: Type::list(deleted.ty.clone()), span };
        clauses.push(Clause::For(Pattern::Ignore, only));
        let target = Expr { kind: ExprKind::Sum(Vec::new()), ty: Type::Position, span };
        Some(Rule { name: rule.name.clone(), index: rule.index, clauses, points: None, target, span })
    };
    let suits = goes_by_shapes && game.endings.is_empty() && game.formula_sg.is_none();
    game.rules.iter().map(deletion).collect::<Option<_>>().filter(|_| suits)
}

/// The vertices that each move of the part deletes. None of the lists is empty.
fn deleted_vertices(rules: &Rules, part: &Part, deletions: &[Rule]) -> Result<Vec<SmallVec<[usize; 8]>>> {
    let (mut moves, order) = (Vec::new(), part.fields[0].len() as usize);
    let vertex = |vertex: Value| usize::try_from(vertex.as_int()).ok().filter(|&vertex| vertex < order);
    rules.each_move_by(part, deletions, |_, binders, _| {
        let deleted: Option<SmallVec<_>> = binders[binders.len() - 1].items().map(vertex).collect();
        moves.push(deleted.filter(|deleted| !deleted.is_empty()).ok_or_else(|| Error::new(BAD_MOVE))?);
        Ok(Flow::Continue)
    })?;
    Ok(moves)
}

/// One bit for each vertex of the root.
type VertexSet = SmallVec<[u64; 2]>;

struct Search<'a> {
    rules: &'a Rules,
    instance: &'a Rc<Instance>,
    known: &'a mut Known,
    root: &'a Graph,
    by_vertices: FxHashMap<VertexSet, i64>,
}

impl Search<'_> {
    /// The value of `graph` without `deleted`. `names` has the root's number for each of its vertices.
    fn rest(&mut self, graph: &Graph, names: &[usize], deleted: &[usize]) -> Result<i64> {
        self.rules.world.budget.spend(graph.size())?;
        let mut numbers = vec![0; graph.order()];
        deleted.iter().for_each(|&vertex| numbers[vertex] = REMOVED);
        let mut pieces: SmallVec<[VertexSet; 4]> =
            smallvec![smallvec![0; self.root.order().div_ceil(64)]; graph.number_pieces(&mut numbers)];
        for (&number, &name) in numbers.iter().zip(names).filter(|pair| *pair.0 != REMOVED) {
            pieces[number - 1][name / 64] |= 1 << (name % 64);
        }
        let mut total = 0;
        for (number, piece) in (1..).zip(pieces) {
            total ^= match self.by_vertices.get(&piece) {
                Some(&value) => value,
                None => {
                    let names: Vec<_> =
                        (0..names.len()).filter(|&at| numbers[at] == number).map(|at| names[at]).collect();
                    let value = stacker::maybe_grow(1 << 20, 1 << 23, || self.piece(&names))?;
                    self.rules.world.budget.make_room(growth(&self.by_vertices))?;
                    self.by_vertices.insert(piece, value);
                    value
                }
            };
        }
        Ok(total)
    }

    /// The value of these vertices of the root, which are connected.
    fn piece(&mut self, names: &[usize]) -> Result<i64> {
        let (graph, budget) = (self.root.induced(names), &self.rules.world.budget);
        let shape = shape_of(&graph, budget)?;
        if let Some(&value) = self.known.by_shape.get(&shape) {
            return Ok(value);
        }
        let part = Part { instance: self.instance.clone(), fields: smallvec![graph.clone().into()] };
        let moves = deleted_vertices(self.rules, &part, &self.known.deletions)?;
        self.known.moves += moves.len() as u64;
        let options = moves.iter().map(|deleted| self.rest(&graph, names, deleted));
        let value = mex(options.collect::<Result<Vec<_>>>()?.into_iter());
        budget.make_room(growth(&self.known.by_shape))?;
        self.known.by_shape.insert(shape, value);
        budget.set_task(&self.instance.signature.name, self.known.by_shape.len() as u64);
        Ok(value)
    }
}

/// The bytes that one more entry may cost.
fn growth<K, V>(table: &FxHashMap<K, V>) -> usize {
    if table.len() < table.capacity() { 0 } else { 2 * table.len() * size_of::<(K, V)>() }
}
