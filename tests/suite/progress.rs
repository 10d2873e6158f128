//! Where play can go on for ever, whoever follows the advice wins against every defence.

use std::collections::HashMap;

use fastrand::Rng;

use crate::support::{Driver, capped, fast, output};

const LOOP: &str = "graph L { a -> b, z; b -> a }\n";

/// Follows the first winning move of the report of `position` against every reply, and fails if play comes round.
fn follow(driver: &mut Driver, position: &str, is_done: &mut HashMap<String, bool>) {
    if let Some(&is_done) = is_done.get(position) {
        return assert!(is_done, "the advice comes back to {position}");
    }
    assert!(is_done.len() < 3000, "the advice goes on and on");
    is_done.insert(position.to_owned(), false);
    driver.output(position);
    if let Some(after) = driver.host.json[0]["winning"][0]["to"].as_str().map(str::to_owned) {
        for reply in driver.output(&format!("for m in moves({after}) {{ print(m.to) }}")).lines() {
            follow(driver, reply, is_done);
        }
    } else {
        assert_eq!(driver.output(&format!("print(outcome({position}), moves({position}))")), "N []", "{position}");
    }
    is_done.insert(position.to_owned(), true);
}

fn random_graph(rng: &mut Rng, size: usize) -> String {
    let list = |vertex| (0..if vertex == 0 { 0 } else { rng.usize(1..4) }).map(|_| rng.usize(..size)).collect();
    let lists: Vec<Vec<usize>> = (0..size).map(list).collect();
    format!("game G(v) {{ move go(w in {lists:?}[v]) -> G(w) }}")
}

#[test]
fn the_first_move_of_a_report_makes_progress_on_random_graphs() {
    let mut reordered = [0; 4];
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut driver = Driver::new(fast());
        driver.output(&random_graph(&mut rng, 6));
        for (kind, shape) in ["G(@)", "misere(G(@))", "G(@) + G(#)", "misere(G(@) + Nim(1))"].iter().enumerate() {
            for vertex in 1..6 {
                let position = shape.replace('@', &vertex.to_string()).replace('#', &rng.usize(1..6).to_string());
                let first = driver.output(&format!("for m in winning({position}) {{ print(m.to) }}"));
                let Some(first) = first.lines().next() else { continue };
                driver.output(&position);
                reordered[kind] += usize::from(driver.host.json[0]["winning"][0]["to"] != first);
                follow(&mut driver, &position, &mut HashMap::new());
            }
        }
    }
    assert!(reordered.iter().all(|&count| count >= 2), "{reordered:?}");
}

#[test]
fn advice_makes_progress_in_a_sum_too_large_for_its_graph() {
    // Every move to a P-position but one lets the loser restore the position.
    let mut driver = Driver::new(fast());
    driver.output("game G(v) { move back if v % 2 == 1 and v < 40 -> G(v + 1); move on if v > 0 -> G(v - 1) }");
    for odd in [0, 4, 8] {
        let token = |index: usize| format!("G({})", 38 - 2 * index - usize::from(index == odd));
        driver.output(&(0..9).map(token).collect::<Vec<_>>().join(" + "));
        let moves = driver.host.json[0]["winning"].as_array().unwrap();
        assert!(moves.len() == 10 && moves[0]["move"] == "on" && moves[0]["part"] == odd, "{moves:?}");
    }
}

#[test]
fn advice_makes_progress_where_positions_can_grow() {
    let mut driver = Driver::new(capped(fast()));
    driver.output("game G(n) { move up if n > 1 -> G(n + 1); move down(p in divisors(n)) if is_prime(p) -> G(n / p) }");
    for start in [3, 48, 45, 99] {
        follow(&mut driver, &format!("G({start})"), &mut HashMap::new());
    }
}

#[test]
fn explain_diagram_and_play_leave_the_cycle() {
    for position in ["L(\"a\")", "L(\"a\") + Nim(2) + Nim(2)", "misere(L(\"a\") + Nim(1))"] {
        let mut driver = Driver::new(fast());
        driver.output(&format!("{LOOP}explain {position}"));
        assert_eq!(driver.host.json[0]["best"]["move"], "to(\"z\")", "{position}");
    }
    let diagram = output(&format!("{LOOP}diagram L(\"a\")"));
    assert!(diagram.contains("*L(\"z\")") && !diagram.contains("*L(\"b\")"), "{diagram}");
    let mut driver = Driver::new(fast()).with_input("hint\nquit\n");
    let dialogue = driver.output(&format!("{LOOP}play L(\"a\") with first = \"computer\"\nplay L(\"a\")"));
    assert!(dialogue.contains("plays to(\"z\")") && !dialogue.contains("plays to(\"b\")"), "{dialogue}");
}
