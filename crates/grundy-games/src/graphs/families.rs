//! Graphs that are named by a family and a size or two, such as `grid:3x7`.

use grundy_core::wording::{abridged, nearest};
use grundy_core::{Budget, Error, Result, number};
use num_traits::ToPrimitive;

use super::graph::Graph;

const EXAMPLES: [&str; 6] =
    ["path:9", "cycle:9", "complete:9", "grid:3x7", "queens:8", "petersen:7,2"];
pub(super) const HELP: &str =
    "write @FILE, or path:9, cycle:9, complete:9, grid:3x7, queens:8 or petersen:7,2";
/// The most graphs in one table.
const MAX_MEMBERS: u64 = 1_000_000;

/// A family's example, and the text of each of the sizes that follow its name.
fn split(name: &str) -> Result<(&'static str, Vec<&str>)> {
    let (family, sizes) = name.split_once(':').unwrap_or((name, ""));
    let family_of = |example: &'static str| example.split(':').next().unwrap_or_default();
    let Some(example) =
        EXAMPLES.into_iter().find(|example| family_of(example).eq_ignore_ascii_case(family))
    else {
        let help = match nearest(family, EXAMPLES.map(family_of)) {
            _ if name.contains(['.', '/', '\\']) && family == name => {
                format!("for a file, write @{}", abridged(name))
            }
            Some(likely) => format!("did you mean `{likely}`? Otherwise {HELP}"),
            None => HELP.into(),
        };
        return Err(Error::input(format!("there is no graph `{}`", abridged(name))).with_help(help));
    };
    let sizes: Vec<&str> = sizes.split([',', 'x', 'X', '\u{d7}']).collect();
    let allowed = match family_of(example) {
        "queens" => 1..=2,
        "grid" | "petersen" => 2..=2,
        _ => 1..=1,
    };
    if !allowed.contains(&sizes.len()) || sizes.contains(&"") {
        return Err(Error::input(format!(
            "`{}` does not give the size of the graph",
            abridged(name)
        ))
        .with_help(format!("write it as in {example}")));
    }
    Ok((family_of(example), sizes))
}

/// A size. One that does not fit is past every limit anyway.
fn size(text: &str) -> Result<u64> {
    Ok(number::natural(text)?.to_u32().unwrap_or(u32::MAX).into())
}

/// The names of the graphs that ranges of sizes stand for, as in `grid:3x1..9`.
pub(super) fn members(name: &str) -> Result<impl ExactSizeIterator<Item = String> + use<>> {
    let (family, sizes) = split(name)?;
    let spans = sizes.iter().map(|text| number::span(text, size)).collect::<Result<Vec<_>>>();
    let spans = spans.map_err(|error| error.at(abridged(name)))?;
    let count = spans.iter().map(|(first, last)| last - first + 1).fold(1, u64::saturating_mul);
    if count > MAX_MEMBERS {
        return Err(Error::input("the range has too many graphs")
            .at(abridged(name))
            .with_help("the limit is 1,000,000"));
    }
    let between = if family == "petersen" { ',' } else { 'x' };
    Ok((0..count as u32).map(u64::from).map(move |place| match spans[..] {
        [(least, _), (first, last)] => {
            let width = last - first + 1;
            format!("{family}:{}{between}{}", least + place / width, first + place % width)
        }
        _ => format!("{family}:{}", spans[0].0 + place),
    }))
}

/// An edge goes round a cycle in rising order, and otherwise from the lower number to the higher.
pub(super) fn build(name: &str, budget: &Budget) -> Result<Graph> {
    let (family, sizes) = split(name)?;
    let built = sizes.into_iter().map(size).collect::<Result<Vec<u64>>>();
    built
        .and_then(|sizes| of_size(family, sizes[0], sizes[sizes.len() - 1], budget))
        .map_err(|error| error.at(abridged(name)))
}

fn of_size(family: &str, first: u64, second: u64, budget: &Budget) -> Result<Graph> {
    let (n, m) = (u128::from(first), u128::from(second));
    let (order, edges) = match family {
        "path" | "cycle" => (n, n),
        "complete" => (n, n * n.saturating_sub(1) / 2),
        "grid" => (n * m, 2 * n * m),
        "queens" => (n * m, n * m * (n + m + 2 * n.min(m)) / 2),
        _ if m == 0 || 2 * m >= n => {
            return Err(Error::input("the step must be from 1 up, and less than half of the size")
                .with_help("for example: petersen:7,2"));
        }
        _ => (2 * n, 3 * n),
    };
    let mut graph = Graph::numbered(order, edges, budget)?;
    graph.columns = matches!(family, "grid" | "queens").then_some(second as usize);
    let (n, m, order) = (first as u32, second as u32, order as u32);
    for vertex in 0..order {
        if vertex % 256 == 0 {
            budget.check()?;
        }
        let mut join = |others: &mut dyn Iterator<Item = u32>| {
            graph.edges.extend(others.map(|other| [vertex, other]))
        };
        match family {
            "path" => join(&mut (vertex + 1..n).take(1)),
            "cycle" => join(&mut [(vertex + 1) % n].into_iter()),
            "complete" => join(&mut (vertex + 1..n)),
            "petersen" if vertex < n => join(&mut [(vertex + 1) % n, vertex + n].into_iter()),
            "petersen" => join(&mut [n + (vertex + m) % n].into_iter()),
            _ => {
                let (left, right, below) = (vertex % m, m - 1 - vertex % m, n - 1 - vertex / m);
                let (lines, reach) = if family == "grid" { (2, 1) } else { (4, u32::MAX) };
                for (step, room) in
                    [(1, right), (m, below), (m - 1, below.min(left)), (m + 1, below.min(right))]
                        .into_iter()
                        .take(lines)
                {
                    join(&mut (1..=room.min(reach)).map(|steps| vertex + steps * step));
                }
            }
        }
    }
    Ok(graph)
}
