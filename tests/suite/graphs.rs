//! Graphs and the games on them, against brute force on bit masks.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use itertools::Itertools;

use crate::random::seeds;
use crate::support::{Driver, error, fast, output, plain, tunings};

type Lists = Vec<Vec<usize>>;

fn random_graph(rng: &mut Rng, order: usize, with_loops: bool) -> Lists {
    let (mut lists, density) = (vec![Vec::new(); order], rng.f64() * rng.f64() + 1.0 / order as f64);
    for (a, b) in (0..order).cartesian_product(0..order).filter(|&(a, b)| a < b || a == b && with_loops) {
        if rng.f64() < density {
            lists[a].push(b);
            lists[b].push(a);
        }
    }
    lists
}

fn renumbered(lists: &Lists, places: &[usize]) -> Lists {
    let mut result = lists.clone();
    for (vertex, list) in lists.iter().enumerate() {
        result[places[vertex]] = list.iter().map(|&next| places[next]).sorted().dedup().collect();
    }
    result
}

fn least_numbering(lists: &Lists) -> Lists {
    (0..lists.len()).permutations(lists.len()).map(|places| renumbered(lists, &places)).min().unwrap()
}

fn shuffled(rng: &mut Rng, lists: &Lists) -> Lists {
    let mut places = Vec::from_iter(0..lists.len());
    rng.shuffle(&mut places);
    renumbered(lists, &places)
}

fn graph(driver: &mut Driver, expression: &str) -> Lists {
    serde_json::from_str(&driver.output(&format!("print({expression})"))).unwrap()
}

#[test]
fn a_canonical_form_is_isomorphic_and_ignores_the_numbering() {
    let mut driver = Driver::new(fast());
    for seed in seeds(0..400) {
        let mut rng = Rng::with_seed(seed);
        let order = if seed % 4 == 0 { rng.usize(1..7) } else { rng.usize(5..30) };
        let lists = random_graph(&mut rng, order, seed % 3 == 0);
        let form = graph(&mut driver, &format!("canonical({lists:?})"));
        assert_eq!(form, graph(&mut driver, &format!("canonical({:?})", shuffled(&mut rng, &lists))), "{lists:?}");
        assert!(order > 6 || least_numbering(&form) == least_numbering(&lists), "{lists:?}");
    }
}

#[test]
fn graphs_with_many_symmetries_have_one_form_too() {
    let (mut driver, mut rng) = (Driver::new(fast()), Rng::with_seed(1));
    for expression in [
        "complete(40)",
        "from_edges(500, [(0, v) for v in 1..<500])",
        "from_edges(511, [((v - 1) / 2, v) for v in 1..<511])",
        "from_edges(40, [(a, b) for a in 0..<20 for b in 20..<40])",
        "from_edges(32, [(v, v ^ 1 << bit) for v in 0..<32 for bit in 0..<5])",
        "from_edges(21, [(0, v) for v in 1..20] + [(v, v + 10) for v in 1..10])",
        "from_edges(36, [(v, (v + 1) % 12) for v in 0..<12] + [(v % 12, v) for v in 12..<36])",
        "petersen(10, 3)",
        "lattice(7, 7)",
    ] {
        let lists = graph(&mut driver, expression);
        driver.output(&format!("assert canonical({:?}) == canonical({expression})", shuffled(&mut rng, &lists)));
    }
}

#[test]
fn the_lists_of_all_graphs_and_trees_hold_each_shape_once() {
    let all: Vec<Lists> = serde_json::from_str(&output("print(graphs(5))")).unwrap();
    assert_eq!((all.len(), all.iter().map(least_numbering).collect::<BTreeSet<_>>().len()), (34, 34));
    output(
        "assert len(graphs(7)) == 1044 and len(trees(12)) == 551 and graphs(0) == [[]]
        assert set(trees(7)) == {g for g in graphs(7) if len(pieces(g)) == 1 and sum(len(l) for l in g) == 12}",
    );
}

#[test]
fn graphs_are_numbered_as_the_manual_says() {
    for (expression, wanted) in [
        ("[path(0), cycle(1), cycle(2), lattice(0, 3), complete(1)]", "[[], [[]], [[1], [0]], [], [[]]]"),
        ("lattice(2, 3)", "[[1, 3], [0, 2, 4], [1, 5], [0, 4], [1, 3, 5], [2, 4]]"),
        ("petersen(5, 2)[5]", "[0, 7, 8]"),
        ("without([[2, 1, 1], [0], [3, 0], [2]], [1, 1])", "[[1], [0, 2], [1]]"),
        ("pieces(from_edges(5, [(4, 0), (1, 3), (2, 4), (0, 4)]))", "[[[2], [2], [0, 1]], [[1], [0]]]"),
        (r#"from_graph6(">>graph6<<DQc\n")"#, "[[2, 4], [3], [0], [1, 4], [0, 3]]"),
        (r#"from_graph6("~??~" + "~" * 325 + "w") == complete(63)"#, "true"),
    ] {
        assert_eq!(output(&format!("print({expression})")), wanted);
    }
}

#[test]
fn what_is_no_graph_is_refused() {
    for (expression, words) in [
        ("canonical([[1], []])", "from 0 to 1 goes one way only"),
        ("sg(ArcKayles([[], [0]]))", "from 1 to 0 goes one way only"),
        ("pieces([0..10**18])", "vertex 1 is outside"),
        ("without(path(3), {3})", "vertex 3 is outside the graph's 0..<3"),
        ("from_edges(2, [(1, 2)])", "if yours count from 1"),
        ("path(-1)", "cannot be negative"),
        ("petersen(5, 5)", "k is in 1..<n"),
        (r#"from_graph6(":Fa@x^")"#, "sparse6"),
        (r#"from_graph6("IheA@GUA")"#, "has 9 characters, but this has 8"),
        (r#"from_graph6("")"#, "ends before"),
        ("graphs(14)", "memory limit"),
        ("trees(10**18)", "memory limit"),
        ("complete(10**9)", "memory limit"),
        ("lattice(10**18, 10**18)", "memory limit"),
    ] {
        assert!(error(expression).to_string().contains(words), "{}", error(expression));
    }
}

/// The SG value of the vertices in `left`, where `moves` gives the sets that may be deleted.
fn brute_force(left: u32, moves: &dyn Fn(u32) -> Vec<u32>, known: &mut HashMap<u32, usize>) -> usize {
    if !known.contains_key(&left) {
        let options: Vec<_> = moves(left).into_iter().map(|gone| brute_force(left & !gone, moves, known)).collect();
        known.insert(left, (0..).find(|value| !options.contains(value)).unwrap());
    }
    known[&left]
}

/// Its moves depend on more than the vertices that they name.
const ODD: &str = "game Odd(g: graph) {
  param rest = 1
  same as sum(Odd(canonical(piece)) for piece in pieces(g))
  let degrees = [len(set(list)) for list in g]
  move take((v, degree) in enumerate(degrees)) if degree % 2 == rest -> Odd(canonical(without(g, v..v)))
}";

#[test]
fn games_that_delete_vertices_get_the_values_of_brute_force() {
    let mut options = fast();
    options.stats = true;
    let mut driver = Driver::new(options);
    driver.output(ODD);
    let mut reached = [0, 0];
    for seed in seeds(0..60) {
        let mut rng = Rng::with_seed(seed);
        let order = rng.usize(1..13);
        let lists = random_graph(&mut rng, order, seed % 5 == 0);
        let around = |v: usize| lists[v].iter().fold(0u32, |set, next| set | 1 << next);
        let among = |set: u32| (0..order).filter(move |v| set >> v & 1 == 1);
        let node = |left| among(left).map(|v| 1 << v | around(v)).collect();
        let arc = |left| among(left).flat_map(|u| among(left & around(u)).map(move |v| 1 << u | 1 << v)).collect();
        let odd = |left| among(left).filter(|&v| (left & around(v)).count_ones() % 2 == 1).map(|v| 1 << v).collect();
        let games: [(_, &dyn Fn(u32) -> Vec<u32>); 3] = [("NodeKayles", &node), ("ArcKayles", &arc), ("Odd", &odd)];
        for (game, moves) in games {
            let wanted = brute_force((1 << order) - 1, moves, &mut HashMap::new());
            assert_eq!(driver.output(&format!("print(sg({game}({lists:?})))")), wanted.to_string(), "{game} {lists:?}");
            let method = if game == "Odd" { "subgraphs by shape" } else { "subgraphs by value" };
            reached[usize::from(game == "Odd")] +=
                driver.host.remarks.iter().filter(|note| note.to_string().contains(method)).count();
            if order < 8 && game != "Odd" {
                let question = format!("let p = {game}({lists:?})\nprint(winning(p), winning(misere(p)))");
                assert_eq!(driver.output(&question), Driver::new(plain()).output(&question));
            }
        }
    }
    assert!(reached[0] > 70 && reached[1] > 25, "{reached:?}");
}

/// Edges with few differences between their ends, so that subgraphs can be slid and mirrored.
fn banded_graph(rng: &mut Rng) -> Lists {
    let (order, width, holes) = (rng.usize(8..17), rng.usize(2..6), rng.usize(0..3));
    let offsets = [1, width, rng.usize(0..8)];
    let edges = (0..order).cartesian_product(&offsets[..rng.usize(2..4)]).map(|(a, offset)| (a, a + offset));
    let mut edges = edges.filter(|&(a, b)| b < order && (b != a + 1 || b % width > 0)).collect_vec();
    rng.shuffle(&mut edges);
    edges.truncate(edges.len() - holes);
    let mut lists = vec![Vec::new(); order];
    edges.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).for_each(|(a, b)| lists[a].push(b));
    lists
}

#[test]
fn the_search_by_value_finds_the_values_and_moves_of_brute_force() {
    let mut options = fast();
    options.stats = true;
    let mut driver = Driver::new(options);
    driver.output(
        "game Mixed(g: graph) {
          same as sum(Mixed(canonical(piece)) for piece in pieces(g))
          move star(v in 0..<len(g)) -> Mixed(without(g, {v} | set(g[v])))
          move edge(u in 0..<len(g), v in g[u]) if u != v -> Mixed(without(g, g[u] + [u] + g[v]))
        }",
    );
    for seed in seeds(0..40) {
        let mut rng = Rng::with_seed(seed);
        let (lists, heap) = (banded_graph(&mut rng), rng.usize(..4));
        let (order, has_edges) = (lists.len(), seed % 2 == 0);
        let star = |v: usize| lists[v].iter().fold(1u32 << v, |set, next| set | 1 << next);
        let moves = |left: u32| {
            let among = || (0..order).filter(move |v| left >> v & 1 == 1);
            let edges = among().flat_map(|u| lists[u].iter().map(move |&v| (u, v)));
            let edges = edges.filter(|&(u, v)| has_edges && u != v && left >> v & 1 == 1);
            among().map(star).chain(edges.map(|(u, v)| star(u) | star(v))).collect_vec()
        };
        let (all, mut known) = ((1 << order) - 1, HashMap::new());
        let value = brute_force(all, &moves, &mut known);
        let count = |wanted: usize| moves(all).iter().filter(|&gone| known[&(all & !gone)] == wanted).count();
        let position = format!("{}({lists:?})", if has_edges { "Mixed" } else { "NodeKayles" });
        let program = format!(
            "let p = {position}
            print(wins(p), len(winning(p)), count(m.part == 0 for m in winning(p + Nim({heap}))), sg(p))"
        );
        assert_eq!(
            driver.output(&program),
            format!("{} {} {} {value}", value > 0, count(0), count(heap)),
            "{position}"
        );
        assert!(driver.host.remarks.iter().any(|note| note.to_string().contains("subgraphs by value")), "{position}");
    }
}

/// Sums of graphs in misère play, with no splitting into pieces.
struct Misere<'a> {
    game: &'a str,
    around: Vec<u128>,
    known: HashMap<u128, usize>,
}

impl Misere<'_> {
    fn options(&self, left: u128) -> Vec<u128> {
        let among = |set: u128| (0..self.around.len()).filter(move |v| set >> v & 1 == 1);
        let moves = among(left).flat_map(|v| match self.game {
            "NodeKayles" | "Apart" => vec![1 << v | self.around[v]],
            "ArcKayles" => among(left & self.around[v]).filter(|&u| v <= u).map(|u| 1 << v | 1 << u).collect(),
            _ => Vec::from_iter(((left & self.around[v]).count_ones() % 2 == 1).then_some(1 << v)),
        });
        moves.map(|gone| left & !gone).collect()
    }

    fn value(&mut self, left: u128) -> usize {
        if !self.known.contains_key(&left) {
            let options = self.options(left).into_iter().map(|option| self.value(option)).collect_vec();
            let mex = (0..).find(|value| !options.contains(value)).unwrap();
            self.known.insert(left, if options.is_empty() { 1 } else { mex });
        }
        self.known[&left]
    }
}

fn misere_graphs(rng: &mut Rng, driver: &mut Driver, kind: u64) -> (&'static str, Vec<Lists>) {
    let game = rng.choice(["NodeKayles", "ArcKayles", "Odd", "Apart"]).unwrap();
    let (small, large, columns) = (rng.usize(1..9), rng.usize(9..16), rng.usize(9..11));
    match kind {
        0 => (game, vec![random_graph(rng, large, true)]),
        1 => (game, vec![banded_graph(rng)]),
        2 => (game, vec![random_graph(rng, small, false), random_graph(rng, 8, false)]),
        3 => ("NodeKayles", vec![banded_graph(rng), graph(driver, &format!("cycle({small})"))]),
        4 => ("NodeKayles", vec![graph(driver, &format!("lattice(3, {columns})"))]),
        _ => {
            let (order, mut lists) = (rng.usize(120..=128), vec![Vec::new(); 128]);
            for [a, b] in (0..order).array_combinations().filter(|_| rng.usize(..4) > 0) {
                lists[a].push(b);
                lists[b].push(a);
            }
            ("NodeKayles", vec![lists[..order].to_vec()])
        }
    }
}

#[test]
fn misere_sums_of_graphs_get_the_values_and_moves_of_brute_force() {
    for (tuning, mut options) in tunings() {
        options.stats = true;
        let mut driver = Driver::new(options);
        driver.output(ODD);
        driver.output(
            "game Apart(g: graph) {
              move take(v in 0..<len(g)) -> sum(Apart(piece) for piece in pieces(without(g, [v] + g[v])))
            }",
        );
        for seed in seeds(0..60) {
            let kind = if seed % 20 < 18 { seed % 4 } else { seed % 20 - 14 };
            let (game, graphs) = misere_graphs(&mut Rng::with_seed(seed), &mut driver, kind);
            let mut naive = Misere { game, around: Vec::new(), known: HashMap::new() };
            for lists in &graphs {
                let first = naive.around.len();
                naive.around.extend(lists.iter().map(|list| list.iter().fold(0, |set, to| set | 1 << (first + to))));
            }
            let all = u128::MAX >> (128 - naive.around.len());
            let (value, options) = (naive.value(all), naive.options(all));
            let winning = options.iter().positions(|option| naive.known[option] == 0).collect_vec();
            let position = graphs.iter().map(|lists| format!("{game}({lists:?})")).join(" + ");
            driver.host.remarks.clear();
            let answers = driver.output(&format!(
                "let p = misere({position})
                let (outcome_, won) = (wins(p), winning(p))
                print(outcome_, [i for (i, m) in enumerate(moves(p)) if m in won], misere_sg(p))"
            ));
            assert_eq!(answers, format!("{} {winning:?} {value}", value > 0), "{tuning}: {position}");
            let notes = driver.host.remarks.iter().join("\n");
            let method = if game == "Apart" { "hash table, misère sums: " } else { "misère sums of subgraphs: " };
            assert!(notes.contains(method) && !notes.contains("because"), "{position}\n{notes}");
        }
    }
}

/// Arc-Kayles on a lattice is Cram, whose misère values Lemoine and Viennot have published.
#[test]
fn misere_lattices_are_in_reach() {
    let program = "print([misere_sg(ArcKayles(lattice(r, c))) for (r, c) in [(4, 6), (4, 7), (5, 5), (5, 6)]])";
    assert_eq!(output(program), "[0, 1, 2, 1]");
}

#[test]
fn a_graph_with_few_pieces_is_handed_on_and_holds_up_no_other() {
    let mut options = fast();
    options.stats = true;
    let mut driver = Driver::new(options);
    driver.output(
        "game Row(n) { move take(i in 0..<n) -> Row(max(i - 1, 0)) + Row(max(n - i - 2, 0)) }
        for n in 100..102 {
          assert [m.args for m in winning(misere(Row(n)))] == [m.args for m in winning(misere(NodeKayles(path(n))))]
        }",
    );
    let mut interpreted_after = |program: &str| {
        driver.host.remarks.clear();
        driver.output(program);
        let notes = driver.host.remarks.iter().join("\n");
        assert!(notes.contains("no misère sums of subgraphs, because it has few parts"), "{notes}");
        notes.lines().find(|line| line.contains("search, interpreted")).unwrap().to_owned()
    };
    let before = interpreted_after("wins(misere(NodeKayles(path(103))))");
    assert_eq!(interpreted_after("wins(misere(NodeKayles(lattice(3, 12))))"), before);
}

/// The values are those of OEIS A316632.
#[test]
fn long_lattices_are_in_reach() {
    assert_eq!(output("print([sg(NodeKayles(lattice(3, n))) for n in [13, 14, 15, 16]])"), "[2, 4, 1, 3]");
}

#[test]
fn a_graph_may_have_more_vertices_than_a_word_has_bits() {
    output(r#"assert sg(NodeKayles(cycle(133))) == int(sg(Octal(130, code = "0.137")) == 0)"#);
}

#[test]
fn a_move_that_fails_or_deletes_nothing_is_left_to_the_interpreter() {
    let game = |deleted: &str, query: &str| {
        format!(
            "game G(g: graph) {{
              same as sum(G(canonical(piece)) for piece in pieces(g))
              move take(v in 0..<len(g)) -> G(without(g, {deleted}))
            }}
            print({query}(G(path(3)))))"
        )
    };
    for query in ["outcome(normal", "outcome(misere"] {
        assert!(error(&game("0..10**18", query)).to_string().contains("in the move take(0)"));
        assert_eq!(output(&game("g[v]", query)), Driver::new(plain()).output(&game("g[v]", query)));
    }
    assert!(error(&game("g[v]", "misere_sg(misere")).to_string().contains("cycle"));
}

#[test]
fn undirected_gets_a_warning_only_where_it_is_given_for_a_graph() {
    for (program, count) in [
        ("sg(NodeKayles(@))", 1),
        ("let g = @\nsg(ArcKayles(g))", 1),
        ("for _ in 1..2 { let g = @; print(pieces(g)) }", 1),
        ("let g: graph = @\ncanonical(g)", 1),
        ("fn made() = @\nfn order(g: graph) = len(g)\norder(made())", 1),
        ("game G(v) { param g: graph }\nsg(G(0, g = @))", 1),
        ("fn order(g: [[int]]) = len(g)\norder(@)", 0),
        ("fn undirected(n, pairs: [(int, int)]) = from_edges(n, pairs)\nlet g = @\npieces(g)", 0),
    ] {
        let mut driver = Driver::new(fast());
        driver.output(&program.replace('@', "undirected(2, [(0, 1)])"));
        assert_eq!(driver.host.remarks.len(), count, "{program}");
    }
}

/// The edges that a person would read from a picture of a graph with at most ten vertices.
fn edges_shown(picture: &str) -> BTreeSet<(usize, usize)> {
    let rows = picture.lines().map(str::as_bytes).collect_vec();
    let mut edges = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        for (x, &mark) in row.iter().enumerate() {
            edges.extend(match mark {
                b'-' => vec![(row[x - 2], row[x + 2])],
                b'|' => vec![(rows[y - 1][x], rows[y + 1][x])],
                b'\\' => vec![(rows[y - 1][x - 2], rows[y + 1][x + 2])],
                b'/' => vec![(rows[y - 1][x + 2], rows[y + 1][x - 2])],
                b'X' => vec![(rows[y - 1][x - 2], rows[y + 1][x + 2]), (rows[y - 1][x + 2], rows[y + 1][x - 2])],
                b':' => row[x..].iter().filter(|own| own.is_ascii_digit()).map(|&to| (row[0], to)).collect(),
                _ => Vec::new(),
            });
        }
    }
    edges.into_iter().map(|(a, b)| (usize::from(a.min(b) - b'0'), usize::from(a.max(b) - b'0'))).collect()
}

#[test]
fn a_picture_shows_just_the_edges_of_its_graph() {
    let (mut driver, mut kinds) = (Driver::new(fast()), BTreeSet::new());
    for seed in seeds(0..150) {
        let mut rng = Rng::with_seed(seed);
        let order = rng.usize(1..11);
        let lists = random_graph(&mut rng, order, seed % 10 == 0);
        let report = driver.output(&format!("NodeKayles({lists:?})"));
        let picture = report.lines().take_while(|line| !line.contains("-position")).skip(1);
        let picture = picture.map(|line| line.get(2..).unwrap_or_default()).join("\n");
        let edges = lists.iter().enumerate().flat_map(|(a, list)| list.iter().map(move |&b| (a.min(b), a.max(b))));
        assert_eq!(edges_shown(&picture), edges.collect(), "{report}");
        assert!((0..order).all(|vertex| picture.contains(&vertex.to_string())), "{report}");
        kinds.extend(picture.chars().filter(char::is_ascii_punctuation));
    }
    assert_eq!(String::from_iter(kinds), "-/:\\|");
    assert!(!output("game G(rows: [[int]]) { }\nG([[1], [0]])").contains("0 - 1"));
}
