//! Proposes a ranking that falls at some given moves.

use grundy_proofs::Measure;

/// The numbers of a position, and those of a part that a move leaves.
pub(super) type Step = [Vec<i64>; 2];

/// The most measures in a ranking.
const LONGEST: usize = 8;

fn value_at(measure: &Measure, numbers: &[i64]) -> i128 {
    let numbers = numbers.iter().map(|&number| i128::from(number));
    match measure {
        Measure::Weighted(weights, constant) => numbers
            .zip(weights)
            .fold(i128::from(*constant), |total, (number, &weight)| {
                total + number * i128::from(weight)
            })
            .max(0),
        Measure::Largest => numbers.max().unwrap_or(0),
    }
}

/// A ranking that falls at each of these steps. Play that counts upwards may go as far as `limit`.
pub(super) fn fitted(steps: &[Step], numbers: usize, limit: i64) -> Option<Vec<Measure>> {
    let choices: &[i64] = if numbers <= 5 { &[1, 0, 2, 3, -1] } else { &[1, 0, -1] };
    let mut weights: Vec<Vec<i64>> = (0..choices.len().pow(numbers as u32))
        .map(|code| {
            (0..numbers as u32)
                .map(|i| choices[code / choices.len().pow(i) % choices.len()])
                .collect()
        })
        .collect();
    // The plain sum stays first.
    weights[1..].sort_by_key(|weights| {
        weights.iter().map(|&weight| if weight < 0 { 4 } else { weight }).sum::<i64>()
    });
    let weighted = |weights: Vec<i64>| {
        let constant =
            limit.saturating_mul(weights.iter().filter(|&&weight| weight < 0).count() as i64);
        Measure::Weighted(weights, constant)
    };
    let mut measures: Vec<Measure> = weights.into_iter().map(weighted).collect();
    measures.insert((numbers + 2).min(measures.len()), Measure::Largest);
    let (mut left, mut ranking): (Vec<&Step>, _) = (steps.iter().collect(), Vec::new());
    while ranking.is_empty() || !left.is_empty() {
        let level = |measure: &Measure| {
            left.iter().try_fold(0, |level, [from, to]| {
                let (before, after) = (value_at(measure, from), value_at(measure, to));
                (after <= before).then_some(level + usize::from(after == before))
            })
        };
        let (level, best) = measures
            .iter()
            .filter_map(|measure| Some((level(measure)?, measure)))
            .min_by_key(|&(level, _)| level)?;
        if level == left.len() && level > 0 || ranking.len() == LONGEST {
            return None;
        }
        left.retain(|[from, to]| value_at(best, from) == value_at(best, to));
        ranking.push(best.clone());
    }
    Some(ranking)
}
