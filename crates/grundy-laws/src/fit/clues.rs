//! What a table shows that is short of a law.

use grundy_codegen::{formula, length};
use grundy_core::wording::{counted, listed};
use grundy_core::{Budget, Kind, Parameter, Result};
use grundy_terms::{Op, Term};

use super::polish::tidy;
use super::structure::{Structure, classes_of};
use super::{Data, EFFORTS, Leads, abstraction, cases, fit};

/// The longest formula that is worth showing, and the fewest points that one may rest on.
const MAX_LENGTH: usize = 100;
const MIN_POINTS: usize = 24;

/// Adds a phrase for each thing that is true of all the points, until the budget ends.
pub(crate) fn learnt(
    data: &Data<'_>,
    leads: &Leads,
    parameters: &[Parameter],
    phrases: &mut Vec<String>,
    budget: &Budget,
) -> Result<()> {
    if data.points.len() < MIN_POINTS {
        return Ok(());
    }
    let (name, text) =
        (|&place: &usize| parameters[place].name.clone(), |term: &Term| formula(term, parameters));
    let mut facts = Structure::of(data, EFFORTS[1].views, budget)?.facts;
    // Those come from some of the points, and must hold of all.
    let decides = |row: &Term| classes_of(row, data, 0..data.points.len()).is_some();
    let symmetric =
        Term::Apply(Op::Tuple, facts.symmetric.iter().copied().map(Term::Argument).collect());
    facts.unordered.retain(|&place| decides(&Term::Argument(place).then(Op::Sorted)));
    facts.sufficient.truncate(1);
    facts.sufficient.retain(|(row, _)| decides(row));
    phrases.extend(
        facts.unordered.iter().map(|place| format!("the order of {} does not matter", name(place))),
    );
    if !facts.symmetric.is_empty() && decides(&symmetric.then(Op::Sorted)) {
        phrases.push(format!(
            "the order of {} does not matter",
            listed(facts.symmetric.iter().map(name), "and")
        ));
    }
    let is_an_argument = |term: &Term| matches!(term, Term::Apply(Op::Sorted, of) if matches!(of[0], Term::Argument(_) | Term::Apply(Op::Tuple, _)));
    if let Some((row, _)) = facts.sufficient.first().filter(|(row, _)| !is_an_argument(row)) {
        let read = (0..parameters.len())
            .filter(|&place| row.contains(&|term| *term == Term::Argument(place)));
        let replaced =
            read.filter(|place| data.has_only_numbers() || !data.numbers().contains(place));
        let names = listed(replaced.map(|place| name(&place)), "and");
        phrases.push(format!("of {names}, only {} matters", text(&tidy(row.clone()))));
    }
    if let Some(terms) = leads
        .deciding
        .as_ref()
        .filter(|terms| abstraction::table_of(terms, data).is_some())
        .filter(|terms| terms.iter().map(length).sum::<usize>() <= MAX_LENGTH)
    {
        phrases.push(format!(
            "the answer depends only on {}",
            listed(terms.iter().map(|term| text(&tidy(term.clone()))), "and")
        ));
    }
    if let Some((test, loses)) =
        cases::settled(data, leads).filter(|(test, _)| length(test) <= MAX_LENGTH)
    {
        let verdict = if *loses { "loses whenever" } else { "never loses when" };
        phrases.push(format!("the player to move {verdict} {}", text(&tidy(test.clone()))));
    }
    let collection = data.kinds.iter().position(|kind| kind.item().is_some() && *kind != Kind::Str);
    for (place, count) in collection.into_iter().flat_map(|place| [(place, 1), (place, 2)]) {
        let few = data.part(data.is_truth, |point, target| {
            (data.points[point][place].items().len() == count).then_some(target)
        });
        if few.points.len() >= MIN_POINTS
            && let Some(law) = fit(&few, EFFORTS[0], &mut Leads::default(), budget)?
                .filter(|law| length(law) <= MAX_LENGTH)
        {
            let claim = match law {
                Term::Bool(loses) => {
                    format!("the player to move {} loses", if loses { "always" } else { "never" })
                }
                _ if data.is_truth => {
                    format!("the player to move loses exactly when {}", text(&law))
                }
                _ => format!("the answer is {}", text(&law)),
            };
            phrases.push(format!("with {} in {}, {claim}", counted(count, "item"), name(&place)));
        }
    }
    Ok(())
}
