//! Quotients on their own, since a query turns to them only when it is too large for the plain search to check.

use super::algebra::Algebra;
use super::allowance::{Allowance, Halt};
use super::quotient::Quotient;
use super::search::Measure;
use super::sums::Form;
use crate::budget::Budget;

/// The heaps up to `largest` of the octal game with these digits after the point.
fn heaps(algebra: &mut Algebra, digits: &[u8], largest: usize) -> Vec<Form> {
    let (budget, mut heaps) = (Budget::default(), Vec::new());
    for heap in 0..=largest {
        let mut options = Vec::new();
        for (digit, rest) in digits.iter().zip((0..heap).rev()) {
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                options.push(heaps[rest]);
            }
            for left in (1..=rest / 2).filter(|_| digit & 4 != 0) {
                options.push(algebra.sums.add(&[heaps[left], heaps[rest - left]], &budget).unwrap());
            }
        }
        heaps.push(algebra.with_options(&mut options, &budget).unwrap());
    }
    heaps
}

/// The orders are those of Plambeck and Siegel's misère quotients.
#[test]
fn quotients_have_their_published_orders() {
    for (digits, largest, order) in [(&[7, 7][..], 100, 40), (&[1, 2, 3], 40, 20), (&[0, 7], 33, 638)] {
        let (mut algebra, mut quotient) = (Algebra::default(), Quotient::default());
        let heaps = heaps(&mut algebra, digits, largest);
        assert!(quotient.cover(&heaps, &algebra.sums, &Allowance::new(1 << 24, &Budget::default()), true).is_ok());
        assert_eq!(quotient.monoid.order(), order, "{digits:?}");
    }
}

#[test]
fn quotients_agree_with_search() {
    let (budget, mut rng) = (Budget::default(), fastrand::Rng::with_seed(1));
    let (mut wild_sums, mut partial) = (0, 0);
    for _ in 0..60 {
        let digits: Vec<u8> = (0..rng.usize(2..5)).map(|_| rng.u8(..8)).collect();
        let (mut searched, mut covered) = (Algebra::default(), Algebra::default());
        let [first, second] = [&mut searched, &mut covered].map(|algebra| heaps(algebra, &digits, 18));
        let outcomes = covered.outcomes.cover(&second, &covered.sums, &Allowance::new(1 << 17, &budget), true);
        partial += usize::from(matches!(outcomes, Err(Halt::Hopeless)));
        let roots = [&second[..], &[covered.largest_nim_heap(second[18], &budget).unwrap()]].concat();
        let values = covered.values.cover(&roots, &covered.sums, &Allowance::new(1 << 17, &budget), true);
        assert!(!matches!(values, Err(Halt::Failed(_))));
        for _ in 0..20 {
            let sizes = [rng.usize(..=18), rng.usize(..12), rng.usize(..9), rng.usize(..9)];
            let plain = searched.sums.add(&sizes.map(|size| first[size]), &budget).unwrap();
            let form = covered.sums.add(&sizes.map(|size| second[size]), &budget).unwrap();
            let [value, genus] = [Measure::Value, Measure::Genus]
                .map(|measure| searched.search_measure(plain, measure, u64::MAX, &budget).unwrap().unwrap());
            let genus = searched.sequences.text(searched.sums.traits(plain).normal, genus);
            let found = (covered.is_lost(form, &budget), covered.value(form, &budget), covered.genus(form, &budget));
            assert_eq!(
                (found.0.unwrap(), found.1.unwrap(), found.2.unwrap()),
                (value == 0, value, genus),
                "{digits:?} {sizes:?}"
            );
            let is_wild = covered.sums.traits(form).tame_value().is_none();
            wild_sums += usize::from(is_wild && covered.values.element(form, &covered.sums).is_some());
        }
    }
    assert!(wild_sums > 100 && partial > 5, "{wild_sums} wild sums in a quotient, {partial} partial quotients");
}
