//! Fits a few numbers by one region with straight borders, and its images under the game's symmetries.
//!
//! A true point need lie in the region only after some symmetry, so no single condition shows in the
//! table. A border may be added as long as each true point has an image within all the borders.

use foldhash::HashMap;
use grundy_core::{Budget, Result};
use grundy_terms::compose::{join, linear};
use grundy_terms::{Op, Term, Value};
use itertools::Itertools;

use super::Data;

/// The most numbers, symmetries and points of each truth, and the fewest true points.
const MAX_NUMBERS: usize = 7;
const MAX_SYMMETRIES: usize = 32;
const MAX_POINTS: [usize; 2] = [1500, 300];
const MIN_POINTS: usize = 24;
/// How many choices are followed at each border.
const BEAM: [usize; 7] = [6, 3, 2, 1, 1, 1, 1];

/// A sum of the numbers with factors of -1, 0 or 1, and whether that is 0 or only not negative.
struct Border {
    factors: Vec<i64>,
    is_equation: bool,
    /// For each point of each truth, the images that are within it, as bits.
    within: [Vec<u32>; 2],
}

/// The permutations of the arguments that change no target, unless they are too many or trivial.
fn symmetries(data: &Data<'_>) -> Option<Vec<Vec<usize>>> {
    let known: HashMap<&[Value], i64> =
        data.points.iter().copied().zip(data.targets.iter().copied()).collect();
    let true_points = Vec::from_iter(
        (0..data.points.len()).filter(|&point| data.targets[point] != 0).take(MAX_POINTS[1]),
    );
    let keeps_targets = |order: &Vec<usize>| {
        let image = |&point: &usize| {
            known.get(&Vec::from_iter(order.iter().map(|&own| data.points[point][own].clone()))[..])
        };
        let mut found = true_points.iter().filter_map(image);
        found
            .try_fold(0, |count, &target| (target != 0).then_some(count + 1))
            .is_some_and(|count| count >= MIN_POINTS)
    };
    let count = data.kinds.len();
    let group = Vec::from_iter(
        (0..count).permutations(count).filter(keeps_targets).take(MAX_SYMMETRIES + 1),
    );
    (2..=MAX_SYMMETRIES).contains(&group.len()).then_some(group)
}

pub(super) fn region(data: &Data<'_>, budget: &Budget) -> Result<Option<Term>> {
    let suits =
        data.is_truth && data.has_only_numbers() && (3..=MAX_NUMBERS).contains(&data.kinds.len());
    let Some(group) = suits.then(|| symmetries(data)).flatten() else { return Ok(None) };
    let points = [0, 1].map(|truth| {
        let own = Vec::from_iter(
            (0..data.points.len())
                .filter(|&point| data.targets[point] == truth as i64 && data.is_handy(point)),
        );
        Vec::from_iter(
            own.iter()
                .step_by(own.len().div_ceil(MAX_POINTS[truth]).max(1))
                .map(|&point| data.points[point]),
        )
    });
    let mut borders = Vec::new();
    let forms = (0..data.kinds.len()).map(|_| [0, 1, -1]).multi_cartesian_product();
    for (factors, is_equation) in forms.cartesian_product([true, false]) {
        budget.check()?;
        let within = |point: &&[Value]| {
            let total = |order: &Vec<usize>| {
                order
                    .iter()
                    .zip(&factors)
                    .map(|(&own, factor)| factor * point[own].int())
                    .sum::<i64>()
            };
            group.iter().map(total).fold(0, |bits, total| {
                2 * bits + u32::from(total == 0 || total > 0 && !is_equation)
            })
        };
        let first = factors.iter().find(|&&factor| factor != 0);
        if first.is_some_and(|&first| first > 0 || !is_equation)
            && points[1].iter().all(|point| within(point) != 0)
        {
            let within = points.each_ref().map(|own| own.iter().map(within).collect());
            borders.push(Border { factors, is_equation, within });
        }
    }
    let everywhere = points.each_ref().map(|own| vec![u32::MAX >> (32 - group.len()); own.len()]);
    let Some(chosen) = enclose(&borders, &everywhere, &BEAM, budget)? else { return Ok(None) };
    let image =
        |order: &Vec<usize>| join(Op::And, chosen.iter().rev().map(|border| border.term(order)));
    let mut images = Vec::from_iter(group.iter().map(image).unique());
    // A region may be its own image, in other words.
    for place in (0..images.len()).rev() {
        let others = [&images[..place], &images[place + 1..]].concat();
        if data.mismatches(&join(Op::Or, others.clone())).next().is_none() {
            images = others;
        }
    }
    Ok(Some(join(Op::Or, images)).filter(|law| data.mismatches(law).next().is_none()))
}

/// Borders that leave an image of each true point, and none of any false one.
fn enclose<'b>(
    borders: &'b [Border],
    left: &[Vec<u32>; 2],
    beam: &[usize],
    budget: &Budget,
) -> Result<Option<Vec<&'b Border>>> {
    let size = |images: &mut dyn Iterator<Item = u32>| {
        images.map(|own| u32::from(own != 0) * 4 + own.count_ones()).sum::<u32>()
    };
    let before = size(&mut left[0].iter().copied());
    let Some((&width, later)) = beam.split_first().filter(|_| before > 0) else {
        return Ok((before == 0).then(Vec::new));
    };
    budget.spend((borders.len() * MAX_POINTS[0] / 16) as u64);
    budget.check()?;
    let both = |border: &'b Border, truth: usize| {
        border.within[truth].iter().zip(&left[truth]).map(|(own, other)| own & other)
    };
    let kept = borders.iter().filter(|border| both(border, 1).all(|images| images != 0));
    let mut ranked = Vec::from_iter(
        kept.map(|border| (size(&mut both(border, 0)), border))
            .filter(|(after, _)| *after < before),
    );
    ranked.sort_by_key(|(after, border)| {
        (*after, border.factors.iter().filter(|&&factor| factor != 0).count())
    });
    // The images of one border do equally well.
    ranked.dedup_by_key(|(after, _)| *after);
    for (_, border) in ranked.into_iter().take(width) {
        if let Some(mut chosen) =
            enclose(borders, &[0, 1].map(|truth| both(border, truth).collect()), later, budget)?
        {
            chosen.push(border);
            return Ok(Some(chosen));
        }
    }
    Ok(None)
}

impl Border {
    fn term(&self, order: &[usize]) -> Term {
        let side = |sign: i64| {
            let own = order.iter().zip(&self.factors).filter(|&(_, &factor)| factor == sign);
            linear(own.map(|(&place, _)| place).sorted().map(|place| (1, Term::Argument(place))), 0)
        };
        side(1).with(if self.is_equation { Op::Equal } else { Op::GreaterOrEqual }, side(-1))
    }
}
