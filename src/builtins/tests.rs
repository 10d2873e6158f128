use super::ints::{arithmetic, binary, is_prime};
use super::*;
use crate::error::ErrorKind;
use crate::syntax::ast::{CompareOp, IntOp};
use crate::value::IntRange;

fn run(builtin: Builtin, arguments: &[Value]) -> Result<Value> {
    call(builtin, arguments, &Type::Int, &Budget::default())
}

fn shown(builtin: Builtin, arguments: &[Value]) -> String {
    run(builtin, arguments).unwrap().to_string()
}

fn range(first: i64, last: i64) -> Value {
    Value::range(IntRange { first, last })
}

fn board(rows: &[&str]) -> Value {
    run(Builtin::Cells, &[Value::list(rows.iter().map(|row| Value::str(row)).collect())]).unwrap()
}

#[test]
fn division_rounds_down_and_overflow_is_an_error() {
    for (a, b, quotient, rest) in [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -2, -4, -1), (-7, -2, 3, -1), (-6, 2, -3, 0)] {
        assert_eq!(arithmetic(IntOp::Divide, a, b).unwrap(), quotient);
        assert_eq!(arithmetic(IntOp::Remainder, a, b).unwrap(), rest);
    }
    assert_eq!(arithmetic(IntOp::Remainder, i64::MIN, -1).unwrap(), 0);
    assert_eq!(arithmetic(IntOp::Power, -1, i64::MAX).unwrap(), -1);
    assert_eq!(arithmetic(IntOp::Power, -2, 63).unwrap(), i64::MIN);
    use IntOp::*;
    for (op, a, b) in [(Divide, i64::MIN, -1), (Divide, 1, 0), (Power, 2, 63), (Power, 1, -1), (ShiftLeft, 1, 63)] {
        assert!(arithmetic(op, a, b).is_err(), "{op:?} {a} {b}");
    }
}

#[test]
fn nim_multiplication_follows_its_definition() {
    let product = |a: i64, b: i64| binary(Builtin::NimMul, a, b).unwrap();
    for (a, b) in (0..20).flat_map(|a| (0..20).map(move |b| (a, b))) {
        let options = (0..a).flat_map(|x| (0..b).map(move |y| product(x, b) ^ product(a, y) ^ product(x, y)));
        assert_eq!(run(Builtin::Mex, &[Value::ints(options)]).unwrap().as_int(), product(a, b));
    }
    assert_eq!(product(1 << 32, 1 << 32), 3 << 31);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let [a, b, c] = [(); 3].map(|()| random.i64(0..1 << 32));
        assert_eq!(product(product(a, b), c), product(a, product(b, c)));
    }
}

#[test]
fn primes_and_divisors_agree_with_trial_division() {
    let slow = |n: i64| (1..=n).filter(move |d| n % d == 0);
    for n in -2..2000 {
        assert_eq!(run(Builtin::Divisors, &[Value::Int(n)]).unwrap(), Value::ints(slow(n)));
        assert_eq!(is_prime(n), slow(n).count() == 2);
    }
    for n in [-1, 0, 1, 2, 3, 4, 97, 200_000, 50] {
        assert_eq!(run(Builtin::Primes, &[Value::Int(n)]).unwrap(), Value::ints((0..=n).filter(|&n| is_prime(n))));
    }
    assert!(is_prime((1 << 61) - 1) && !is_prime(3_215_031_751) && !is_prime(3_825_123_056_546_413_051));
    for (p, q) in [(1031, 1031), (1031, 1033), (998_244_353, 1_000_000_007), (2_147_483_647, 2_147_483_647)] {
        assert_eq!(primes::factors(p * q, &Budget::default()).unwrap(), [p, q]);
    }
    let mut random = fastrand::Rng::with_seed(1);
    let powers = (2..1100).map(|base: i64| base.pow(i64::MAX.ilog(base)));
    for n in powers.chain((0..2000).map(|_| i64::MAX >> random.u8(..40) & random.i64(..) | 1)).chain([i64::MAX]) {
        let factors = primes::factors(n, &Budget::default()).unwrap();
        assert!(factors.is_sorted() && factors.iter().all(|&factor| is_prime(factor)), "{n}");
        assert_eq!(factors.iter().product::<i64>(), n);
    }
}

#[test]
fn a_range_acts_as_its_list() {
    use Builtin::*;
    let budget = Budget::default();
    for (first, last) in (-6..7).flat_map(|first| (-6..7).map(move |last| (first, last))) {
        let both = [range(first, last), Value::ints(first..=last)];
        for builtin in [Len, Sum, Xor, Mex, Min, Max, Sort, Reverse, Set, Enumerate] {
            let [lazy, listed] = both.clone().map(|items| run(builtin, &[items]).ok());
            assert_eq!(lazy, listed, "{builtin:?} of {first}..{last}");
        }
        for (start, end) in [(0, None), (2, Some(3)), (-1, Some(2)), (9, Some(2)), (20, None)] {
            let [lazy, listed] = both.each_ref().map(|items| slice(items.clone(), start, end, true, &budget).ok());
            assert_eq!(lazy, listed);
        }
    }
}

#[test]
fn what_cannot_fit_in_memory_fails_at_once() {
    use Builtin::*;
    let (huge, many) = (range(1, 10i64.pow(18)), Value::Int(10i64.pow(18)));
    assert_eq!(shown(Max, std::slice::from_ref(&huge)), many.to_string());
    let calls = [
        (Set, vec![huge.clone()]),
        (Subsets, vec![huge.clone()]),
        (Combinations, vec![huge.clone(), Value::Int(3)]),
        (Product, vec![Value::list(vec![huge.clone(); 3])]),
        (Partitions, vec![many.clone()]),
        (Primes, vec![many.clone()]),
        (Grid, vec![many.clone(), many.clone()]),
    ];
    for (builtin, arguments) in calls {
        assert_eq!(run(builtin, &arguments).unwrap_err().kind(), ErrorKind::Limit, "{builtin:?}");
    }
    assert!(combine(CollectionOp::Concatenate, Value::ints([1]), huge.clone(), &Budget::default()).is_err());
    assert!(combine(CollectionOp::Repeat, Value::str("ab"), many.clone(), &Budget::default()).is_err());
}

#[test]
fn enumerations_have_a_fixed_order() {
    assert_eq!(shown(Builtin::Subsets, &[range(1, 3)]), "[[], [1], [2], [3], [1, 2], [1, 3], [2, 3], [1, 2, 3]]");
    assert_eq!(shown(Builtin::Partitions, &[Value::Int(4)]), "[[4], [3, 1], [2, 2], [2, 1, 1], [1, 1, 1, 1]]");
    assert_eq!(shown(Builtin::Partitions, &[Value::Int(0)]), "[[]]");
    assert_eq!(shown(Builtin::Product, &[Value::list(vec![range(0, 1); 2])]), "[[0, 0], [0, 1], [1, 0], [1, 1]]");
}

#[test]
fn sets_merge_and_compare_by_inclusion() {
    use CollectionOp::*;
    let set = |items: &[i64]| Value::set(items.iter().copied().map(Value::Int).collect());
    let cases: [(_, &[i64]); 4] =
        [(Union, &[1, 2, 3]), (Intersection, &[2]), (Difference, &[1]), (SymmetricDifference, &[1, 3])];
    for (op, expected) in cases {
        assert_eq!(combine(op, set(&[1, 2]), set(&[2, 3]), &Budget::default()).unwrap(), set(expected));
    }
    assert!(compare(CompareOp::Less, &set(&[3]), &set(&[1, 3])));
    assert!(!compare(CompareOp::LessEqual, &set(&[1]), &set(&[2, 3])));
}

#[test]
fn boards_fall_into_regions_and_have_one_shape() {
    let pieces = shown(Builtin::Regions, &[board(&[".#.#.", "...##", "###.."])]);
    assert_eq!(pieces, "[{(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)}, {(0, 4)}, {(2, 3), (2, 4)}]");
    for picture in [&["#.", "#.", ".."][..], &["####", "###.", "#..."], &["...", ".##"]] {
        assert_eq!(run(Builtin::Shape, &[board(picture)]).unwrap(), board(&["...", ".##"]));
    }
}

#[test]
fn int_reads_what_bin_oct_and_hex_write() {
    for (builtin, number) in [(Builtin::Bin, -5), (Builtin::Oct, 69), (Builtin::Hex, i64::MIN), (Builtin::Str, -12)] {
        assert_eq!(run(Builtin::Int, &[run(builtin, &[Value::Int(number)]).unwrap()]).unwrap().as_int(), number);
    }
    for text in ["", "-", "--1", "0x-1", "1.5", "99999999999999999999"] {
        assert!(run(Builtin::Int, &[Value::str(text)]).is_err(), "{text}");
    }
}
