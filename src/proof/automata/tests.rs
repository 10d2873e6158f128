//! Each operation on automata is held against enumeration, in each numeration.

use fastrand::Rng;

use super::{Numeration, Point, Set, Sets, Term};
use crate::budget::Budget;
use crate::builtins::{compare, ints};
use crate::ir::{CompareOp, IntOp};
use crate::value::Value;

const COMPARISONS: [CompareOp; 6] = {
    use CompareOp::*;
    [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual]
};

/// A term on the tracks 0, 1 and 2, with its meaning.
type Random = (Term, Box<dyn Fn([i64; 3]) -> i64>);

fn each_seed(seeds: u64, body: impl Fn(&Sets, &mut Rng)) {
    let budget = Budget::default();
    for seed in 0..seeds {
        println!("seed {seed}");
        body(&Sets::new(Numeration::ALL[seed as usize % 4], &budget), &mut Rng::with_seed(seed));
    }
}

fn random_term(sets: &Sets, tracks: usize, depth: u32, rng: &mut Rng) -> Random {
    if depth == 0 {
        let (track, number) = (rng.usize(..tracks), rng.i64(-9..9) * if rng.u8(..4) == 0 { 13 } else { 1 });
        return match rng.u8(..4) {
            0 => (sets.number(number), Box::new(move |_| number)),
            _ => (sets.track(track), Box::new(move |point| point[track])),
        };
    }
    let ((a, left), (b, right)) = (random_term(sets, tracks, depth - 1, rng), random_term(sets, tracks, 0, rng));
    let constant = rng.choice([-3, -2, 2, 3]).unwrap();
    let kinds = if sets.numeration == Numeration::Binary { 10 } else { 7 };
    let (term, op) = match rng.u8(..kinds) {
        0 => (sets.add(&a, &b), IntOp::Add),
        1 => (sets.subtract(&a, &b), IntOp::Subtract),
        2 => return (sets.min(&a, &b).unwrap(), Box::new(move |point| left(point).min(right(point)))),
        3 => return (sets.max(&a, &b).unwrap(), Box::new(move |point| left(point).max(right(point)))),
        4 => return (sets.scale(&a, constant.into()).unwrap(), Box::new(move |point| left(point) * constant)),
        kind @ (5 | 6) => {
            let term = sets.divide(&a, constant.into()).unwrap()[usize::from(kind - 5)].clone();
            let op = [IntOp::Divide, IntOp::Remainder][usize::from(kind - 5)];
            return (term, Box::new(move |point| ints::arithmetic(op, left(point), constant).unwrap()));
        }
        kind => {
            let op = [IntOp::And, IntOp::Or, IntOp::Xor][usize::from(kind - 7)];
            (sets.bitwise(op, &a, &b), op)
        }
    };
    (term.unwrap(), Box::new(move |point| ints::arithmetic(op, left(point), right(point)).unwrap()))
}

fn random_set(sets: &Sets, tracks: usize, depth: u32, rng: &mut Rng) -> (Set, impl Fn([i64; 3]) -> bool + use<>) {
    let ((a, left), (b, right)) = (random_term(sets, tracks, depth, rng), random_term(sets, tracks, 0, rng));
    let op = rng.choice(COMPARISONS).unwrap();
    (sets.compare(&a, op, &b).unwrap(), move |point| compare(op, &Value::Int(left(point)), &Value::Int(right(point))))
}

fn point(numbers: &[i64]) -> Point {
    numbers.iter().map(|&number| number.into()).enumerate().collect()
}

fn has(sets: &Sets, set: &Set, numbers: &[i64]) -> bool {
    set.label_at(sets.numeration, &point(numbers)) == 1
}

/// Small, near each other, and huge.
fn random_numbers(rng: &mut Rng) -> [i64; 3] {
    let (base, spread) = (rng.i64(0..1 << 50) * i64::from(rng.bool()), 1 << rng.choice([2, 4, 8, 50]).unwrap());
    [(); 3].map(|()| base + rng.i64(0..spread))
}

#[test]
fn digits_give_their_number_back() {
    each_seed(4, |sets, rng| {
        for number in (0..2000).chain((0..200).map(|_| rng.i128(0..1 << 119))) {
            assert_eq!(sets.numeration.number(sets.numeration.digits(number).into_iter()), Some(number));
        }
    });
    assert_eq!(Numeration::Fibonacci.number([1, 1].into_iter()), None);
    assert_eq!(Numeration::Pell.number([2].into_iter()), None);
}

#[test]
fn terms_and_connectives_agree_with_arithmetic() {
    each_seed(80, |sets, rng| {
        let ((a, in_a), (b, in_b)) = (random_set(sets, 3, 2, rng), random_set(sets, 3, 1, rng));
        let (either, only) = (sets.or(&a, &b).unwrap(), sets.without(&a, &b).unwrap());
        let (term, value) = random_term(sets, 3, 2, rng);
        for round in 0..300 {
            let at = random_numbers(rng);
            assert_eq!(has(sets, &either, &at), in_a(at) || in_b(at), "{at:?}");
            assert_eq!(has(sets, &only, &at), in_a(at) && !in_b(at), "{at:?}");
            if round < 3 {
                assert_eq!(sets.value_at(&term, &point(&at)).unwrap(), Some(value(at).into()), "{at:?}");
            }
        }
    });
}

#[test]
fn constants_near_the_limit_of_an_int_are_exact() {
    each_seed(16, |sets, rng| {
        let constant = i64::MAX - rng.i64(0..3);
        let sum = sets.add(&sets.track(0), &sets.track(1)).unwrap();
        let doubled = sets.scale(&sets.number(constant), 2).unwrap();
        let set = sets.compare(&sum, CompareOp::Less, &doubled).unwrap();
        for (a, b) in [(0, 0), (1, -1), (0, -1), (-1, 2)] {
            let at = vec![(0, i128::from(constant) + a), (1, i128::from(constant) + b)];
            assert_eq!(set.label_at(sets.numeration, &at), u64::from(a + b < 0));
        }
    });
}

/// The witness may be 40 times the other number, and so have more digits.
#[test]
fn projection_finds_long_witnesses() {
    each_seed(60, |sets, rng| {
        let (set, holds) = random_set(sets, 2, 2, rng);
        let [low, high] = [4, 5].map(|factor| sets.scale(&sets.track(0), factor).unwrap());
        let high = sets.add(&high, &sets.number(70)).unwrap();
        let bounds = [(&low, CompareOp::LessEqual), (&high, CompareOp::GreaterEqual)];
        let bounded = sets.all(bounds.map(|(bound, op)| sets.compare(bound, op, &sets.track(1)))).unwrap();
        let some = sets.exists(&[1], &sets.and(&set, &bounded).unwrap()).unwrap();
        for x in 0..60 {
            assert_eq!(has(sets, &some, &[x]), (4 * x..=5 * x + 70).any(|y| holds([x, y, 0])), "{x}");
        }
    });
}

#[test]
fn members_are_listed_counted_and_bounded() {
    each_seed(60, |sets, rng| {
        let ((set, holds), (term, value)) = (random_set(sets, 2, 1, rng), random_term(sets, 2, 1, rng));
        let size = rng.i64(1..30);
        let inside = [0, 1].map(|track| sets.compare(&sets.track(track), CompareOp::Less, &sets.number(size)));
        let set = sets.and(&set, &sets.all(inside).unwrap()).unwrap();
        let members: Vec<_> = (0..size * size).map(|n| [n / size, n % size, 0]).filter(|&at| holds(at)).collect();
        let first: Vec<Point> = members.iter().take(40).map(|at| point(&at[..2])).collect();
        assert_eq!(sets.first_members(&[0, 1], &set, 40).unwrap(), first);
        assert_eq!(sets.count(&[0, 1], &set).unwrap(), Some(members.len() as i128));
        assert_eq!(sets.count(&[0, 1, 2], &set).unwrap(), members.is_empty().then_some(0));
        let short = sets.short_members(&set).unwrap();
        assert_eq!(short.is_empty(), members.is_empty());
        assert!(short.iter().all(|member| set.label_at(sets.numeration, member) == 1));

        let mut values: Vec<i128> = members.iter().map(|&at| value(at).into()).collect();
        values.sort_unstable();
        values.dedup();
        assert_eq!(sets.values(&term, &set, 1000).unwrap(), values);
        assert_eq!(sets.upper_bound(&term, &set).unwrap(), Some(values.last().map_or(0, |&last| last.max(0))));
        assert_eq!(sets.upper_bound(&sets.track(2), &set).unwrap(), members.is_empty().then_some(0));
    });
}

#[test]
fn substitution_and_images_follow_their_terms() {
    each_seed(40, |sets, rng| {
        let (set, holds) = random_set(sets, 2, 1, rng);
        let [(a, first), (b, second)] = [(); 2].map(|()| random_term(sets, 2, 1, rng));
        let substituted = sets.substitute(&set, &[0, 1], &[a.clone(), b]).unwrap();
        let graph = sets.image(&set, &[sets.track(0), sets.track(1), a], &[3, 4, 5]).unwrap();
        for _ in 0..100 {
            let at = random_numbers(rng);
            let image = [first(at), second(at), 0];
            if image.iter().all(|&number| number >= 0) {
                assert_eq!(has(sets, &substituted, &at), holds(image), "{at:?}");
            }
            let result = graph.function_at(sets.numeration, &[(3, at[0].into()), (4, at[1].into())], 5);
            assert_eq!(result, (holds(at) && image[0] >= 0).then_some(image[0].into()), "{at:?}");
        }
    });
}
