//! Fits points that follow a line, rounded down: `y == floor(slope * x + offset)`.
//!
//! The slope is a fraction or a root of a quadratic, such as the golden ratio. Floats only nominate
//! it: the term is exact, by `isqrt`.

use std::collections::BTreeMap;

use foldhash::HashMap;
use grundy_core::{Budget, Result};
use grundy_terms::compose::{divided, linear};
use grundy_terms::{Interpreter, Op, Term, Value};
use num_integer::Integer;

use super::{Data, Fit};

/// The fewest points that a line is fitted to, and the most that are used.
const MIN_POINTS: usize = 8;
const MAX_POINTS: usize = 4000;
/// The largest coefficient of a slope's quadratic.
const HEIGHT: i64 = 20;

type Point = (i64, i64);

/// `(whole + sign * sqrt(radicand)) / divisor`.
#[derive(Clone, Copy)]
struct Slope {
    whole: i64,
    sign: i64,
    radicand: i64,
    divisor: i64,
}

impl Slope {
    fn value(self) -> f64 {
        (self.whole as f64 + self.sign as f64 * (self.radicand as f64).sqrt()) / self.divisor as f64
    }

    fn reduced(self) -> Self {
        let common = self.whole.gcd(&self.divisor);
        let factor = (1..=common)
            .rev()
            .find(|f| common % f == 0 && self.radicand % (f * f) == 0)
            .unwrap_or(1);
        Self {
            whole: self.whole / factor,
            radicand: self.radicand / (factor * factor),
            divisor: self.divisor / factor,
            ..self
        }
    }

    /// The simple slopes within `error` of `estimate`, the simplest first.
    fn near(estimate: f64, error: f64) -> Vec<Self> {
        let fraction = |divisor: i64| Self {
            whole: (estimate * divisor as f64).round() as i64,
            sign: 0,
            radicand: 0,
            divisor,
        };
        let mut found: Vec<(i64, Self)> =
            (1..=12).map(|divisor| (2 * divisor, fraction(divisor).reduced())).collect();
        for (a, b) in (1..=HEIGHT).flat_map(|a| (-HEIGHT..=HEIGHT).map(move |b| (a, b))) {
            let c = -(a as f64 * estimate * estimate + b as f64 * estimate).round() as i64;
            let radicand = b * b - 4 * a * c.clamp(-4 * HEIGHT, 4 * HEIGHT);
            if radicand > 0 && radicand.isqrt().pow(2) != radicand && a.gcd(&b).gcd(&c) == 1 {
                let sign = if 2.0 * a as f64 * estimate + b as f64 > 0.0 { 1 } else { -1 };
                found.push((
                    a + b.abs() + c.abs(),
                    Self { whole: -b, sign, radicand, divisor: 2 * a }.reduced(),
                ));
            }
        }
        found.retain(|(_, slope)| (slope.value() - estimate).abs() <= error);
        found.sort_by_key(|&(height, _)| height);
        found.into_iter().map(|(_, slope)| slope).collect()
    }

    /// `floor(slope * x + constant / divisor)`, for `x >= 0`.
    fn times(self, x: &Term, constant: i64) -> Term {
        let root = Op::Root.of([self.radicand.into(), x.clone()]);
        // Less an irrational root, a number rounds down to one less than without its fraction.
        divided(
            linear(
                [(self.whole, x.clone()), (self.sign, root)],
                constant - i64::from(self.sign < 0),
            ),
            self.divisor,
        )
    }
}

/// The simplest rounded line through all but the first few of these points, as a term in `x`.
fn line(points: impl IntoIterator<Item = Point>, x: &Term) -> Option<Fit> {
    let mut points: Vec<Point> =
        points.into_iter().filter(|&(x, y)| x > 2 && y > 2).take(MAX_POINTS).collect();
    points.sort_unstable();
    points.dedup();
    let points = &points[(points.len() / 8).min(6)..];
    let (first, last) = (points.first()?, points.last().filter(|_| points.len() >= MIN_POINTS)?);
    let width = Some((last.0 - first.0) as f64).filter(|&width| width > 0.0)?;
    Slope::near((last.1 - first.1) as f64 / width, 1.0 / width).into_iter().take(40).find_map(
        |slope| {
            let rests = points.iter().map(|&(x, y)| y as f64 - slope.value() * x as f64);
            let (low, high) =
                (rests.clone().fold(f64::MIN, f64::max), rests.fold(f64::MAX, f64::min) + 1.0);
            // The offset lies in `low..high`. It is tried as a shift of `x`, whole or half, and a fraction.
            let shifts = [
                (0, 1),
                (1, 1),
                (-1, 1),
                (2, 1),
                (-2, 1),
                (1, 2),
                (-1, 2),
                (3, 1),
                (-3, 1),
                (3, 2),
                (-3, 2),
            ];
            shifts.into_iter().take(if slope.sign == 0 { 1 } else { shifts.len() }).find_map(
                |(shift, parts): (i64, i64)| {
                    let slope = Slope { divisor: slope.divisor * parts, ..slope };
                    let (moved, divisor) = (slope.value() * shift as f64, slope.divisor as f64);
                    let (least, most) = (
                        ((low - moved) * divisor - 1e-9).ceil() as i64,
                        ((high - moved) * divisor - 1e-9).ceil() as i64,
                    );
                    let constant = (least..most)
                        .min_by_key(|constant| (constant % slope.divisor != 0, constant.abs()))?;
                    let weight = 8 + 2 * u32::from(shift != 0) + 2 * u32::from(constant != 0);
                    Some(Fit {
                        term: slope.times(&linear([(parts, x.clone())], shift), constant),
                        weight,
                    })
                },
            )
        },
    )
}

/// A line through the points `(x, y, k)` whose slope solves a quadratic with coefficients linear in `k`.
fn family(points: &[[i64; 3]], x: &Term, k: &Term) -> Option<Fit> {
    let points: Vec<[i128; 3]> = points
        .iter()
        .filter(|point| point[0] > 0 && point[1] > 0)
        .map(|point| point.map(i128::from))
        .collect();
    let varies = points.iter().any(|point| point[2] > points[0][2] + 1);
    let codes = (0..5i64.pow(6)).filter(|_| varies && points.len() >= 2 * MIN_POINTS);
    let [a0, a1, b0, b1, c0, c1] = codes
        .map(|code| {
            std::array::from_fn::<i64, 6, _>(|i| {
                [0, 1, -1, 2, -2][(code / 5i64.pow(i as u32) % 5) as usize]
            })
        })
        .filter(|all| all[0] >= 0 && all[1] >= 0 && all[0] + all[1] > 0)
        .filter(|all| {
            points.iter().all(|&[x, y, k]| {
                let [a, b, c] = [0, 2, 4].map(|i| i128::from(all[i]) + i128::from(all[i + 1]) * k);
                let form = |y: i128| a * y * y + b * x * y + c * x * x;
                form(y) <= 0 && form(y + 1) > 0
            })
        })
        .min_by_key(|all| all.iter().map(|each| each.abs()).sum::<i64>())?;
    let radicand = linear(
        [
            (b1 * b1 - 4 * a1 * c1, k.clone().then(Op::Square)),
            (2 * b0 * b1 - 4 * (a0 * c1 + a1 * c0), k.clone()),
        ],
        b0 * b0 - 4 * a0 * c0,
    );
    let (root, less) = (
        Op::Root.of([radicand, x.clone()]),
        linear([(b1, k.clone())], b0).with(Op::Multiply, x.clone()),
    );
    let term = linear([(1, root), (-i64::from(b0 != 0 || b1 != 0), less)], 0);
    Some(Fit { term: term.with(Op::Divide, linear([(2 * a1, k.clone())], 2 * a0)), weight: 14 })
}

/// Conditions, or for values terms, that follow such lines.
pub(super) fn rays(data: &Data<'_>, budget: &Budget) -> Result<Vec<Fit>> {
    let (numbers, mut found) = (data.numbers(), Vec::new());
    let unusual = data.unusual();
    if let [only] = numbers[..] {
        let x = Term::Argument(only);
        let number = |point: usize| data.points[point][only].int();
        if !data.is_truth {
            return Ok(line(
                (0..data.points.len()).map(|point| (number(point), data.targets[point])),
                &x,
            )
            .into_iter()
            .collect());
        }
        // In a Beatty set, the count of members so far follows a line.
        let dense =
            (1..data.points.len()).take_while(|&point| number(point) == number(point - 1) + 1);
        let counts = dense
            .map(|point| (number(point), unusual.partition_point(|&other| other <= point) as i64));
        found.extend(line(counts, &x).map(|Fit { term, weight }| {
            let before = term
                .clone()
                .rewritten(&|term| if term == x { linear([(1, term)], -1) } else { term });
            Fit { term: term.with(Op::Greater, before), weight: weight + 6 }
        }));
    }
    if !data.is_truth || numbers.len() > 3 {
        return Ok(found);
    }
    let known: HashMap<&[Value], i64> =
        data.points.iter().copied().zip(data.targets.iter().copied()).collect();
    for (&i, &j) in
        numbers.iter().flat_map(|i| numbers.iter().filter(move |&j| i != j).map(move |j| (i, j)))
    {
        budget.check()?;
        let (a, b) = (Term::Argument(i), Term::Argument(j));
        let rising: Vec<usize> = unusual
            .iter()
            .copied()
            .filter(|&point| data.points[point][i] < data.points[point][j])
            .collect();
        // The last points, as `b` grows, that are still unusual.
        let edge = |&point: &usize| {
            let mut next = data.points[point].to_vec();
            next[j] = Value::Int(next[j].int() + 1);
            known.get(&next[..]).is_some_and(|&target| target != data.targets[point])
        };
        let edges: Vec<usize> = rising.iter().copied().filter(edge).collect();
        let mut frames = vec![(b.clone().with(Op::Subtract, a.clone()), a.clone(), b.clone(), 1)];
        if i < j {
            let (gap, least) = (
                a.clone().with(Op::Subtract, b.clone()).then(Op::Abs),
                a.clone().with(Op::Min, b.clone()),
            );
            frames.insert(0, (gap, least, a.clone().with(Op::Max, b.clone()), 0));
        }
        for (gap, least, greatest, more) in frames {
            let mut interpreter = Interpreter::default();
            let mut plot = |points: &[usize], x: &Term, y: &Term| -> Vec<Point> {
                let place = |&point: &usize| {
                    interpreter.at(x, data.points[point]).zip(interpreter.at(y, data.points[point]))
                };
                points.iter().filter_map(place).collect()
            };
            let mut add = |y: &Term, op: Op, fit: Option<Fit>| {
                found.extend(fit.map(|fit| Fit {
                    term: y.clone().with(op, fit.term),
                    weight: fit.weight + more,
                }));
            };
            let by_gap = plot(&rising, &gap, &least);
            if let Some(&k) = numbers.iter().find(|&&k| k != i && k != j) {
                let points: Vec<_> = by_gap
                    .iter()
                    .zip(&rising)
                    .map(|(&(x, y), &point)| [x, y, data.points[point][k].int()])
                    .collect();
                add(&least, Op::Equal, family(&points, &gap, &Term::Argument(k)));
            }
            add(&least, Op::Equal, line(by_gap, &gap));
            add(&greatest, Op::Equal, line(plot(&rising, &least, &greatest), &least));
            add(&least, Op::Equal, line(plot(&rising, &greatest, &least), &greatest));
            let furthest: BTreeMap<i64, i64> = BTreeMap::from_iter({
                let mut all = plot(&edges, &least, &greatest);
                all.sort_unstable();
                all
            });
            add(&greatest, Op::LessOrEqual, line(furthest, &least));
        }
    }
    Ok(found)
}
