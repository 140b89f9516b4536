//! An automaton as a table-driven function that stands alone.

use grundy_automata::Dfa;
use grundy_core::{Error, Kind, Parameter, Result};
use grundy_terms::Term;
use grundy_terms::compose::numbers_in;

use super::Language;
use super::declarations::{comment, cpp_type, python_type, rust_type};
use super::names::free_names;

/// The most digits by which a value may be longer than the arguments, so that it fits 128 bits.
const MAX_SPARE: usize = 8;
const WIDTH: usize = 96;

const PYTHON: &str = "
NEXT = [
{rows}]
ACCEPTS = [
{accepts}]


def {name}({heads}) -> {result}:
    rests = [{numbers}]
    places = [{first}]
    while len(places) <= {spare} or places[-1 - {spare}] <= max(rests):
        places.append({recurrence})
{start}
    for place in reversed(places):
        letter = 0
        for i in reversed(range(len(rests))):
            digit, rests[i] = divmod(rests[i], place)
            letter = letter * {radix} + digit
{step}
";

const CPP: &str = "#include <algorithm>
#include <array>
#include <map>
#include <vector>

inline {result} {name}({heads}) {
    using Wide = unsigned __int128;
    static const int next[][{letters}] = {
{rows}    };
    static const bool accepts[] = {
{accepts}    };
    std::vector<Wide> rests{{numbers}}, places{{first}};
    const Wide largest = *std::max_element(rests.begin(), rests.end());
    while (places.size() <= {spare} || places[places.size() - 1 - {spare}] <= largest)
        places.push_back({recurrence});
{start}
    for (; !places.empty(); places.pop_back()) {
        int letter = 0;
        for (std::size_t i = rests.size(); i-- > 0; rests[i] %= places.back())
            letter = letter * {radix} + int(rests[i] / places.back());
{step}
}
";

const RUST: &str = "pub fn {name}({heads}) -> {result} {
    const NEXT: [[usize; {letters}]; {states}] = [
{rows}    ];
    const ACCEPTS: [bool; {states}] = [
{accepts}    ];
    let mut rests = [{numbers}];
    let (mut places, largest) = (vec![{first}], rests.into_iter().fold(0, u128::max));
    while places.iter().rev().nth({spare}).is_none_or(|&place| place <= largest) {
        places.push({recurrence});
    }
{start}
    for place in places.into_iter().rev() {
        let mut letter = 0;
        for number in rests.iter_mut().rev() {
            letter = letter * {radix} + (*number / place) as usize;
            *number %= place;
        }
{step}
}
";

/// What starts the walk, and what takes a step and ends it: for the losing positions, then for values.
const WALKS: [[(&str, &str); 2]; 3] = [
    [
        ("    state = 0", "        state = NEXT[state][letter]\n    return ACCEPTS[state] == 1"),
        (
            "    # The states that some digits of the value lead to, each with those digits' worth.\n    values = {0: 0}",
            "        values = {
            NEXT[state][letter + digit * {unit}]: value + digit * place
            for state, value in values.items()
            for digit in range({radix})
        }
    return sum(value for state, value in values.items() if ACCEPTS[state])",
        ),
    ],
    [
        (
            "    int state = 0;",
            "        state = next[state][letter];\n    }\n    return accepts[state];",
        ),
        (
            "    // The states that some digits of the value lead to, each with those digits' worth.\n    std::map<int, Wide> values{{0, 0}}, later;",
            "        for (auto [state, value] : values)
            for (int digit = 0; digit < {radix}; ++digit)
                later[next[state][letter + digit * {unit}]] = value + digit * places.back();
        values.swap(later);
        later.clear();
    }
    for (auto [state, value] : values)
        if (accepts[state]) return value;
    return 0;",
        ),
    ],
    [
        (
            "    let mut state = 0;",
            "        state = NEXT[state][letter];\n    }\n    ACCEPTS[state]",
        ),
        (
            "    // The states that some digits of the value lead to, each with those digits' worth.\n    let mut values = std::collections::BTreeMap::from([(0, 0)]);",
            "        for (state, value) in std::mem::take(&mut values) {
            for digit in 0..{radix} {
                values.insert(NEXT[state][letter + digit * {unit}], value + digit as u128 * place);
            }
        }
    }
    values.into_iter().find(|&(state, _)| ACCEPTS[state]).map_or(0, |(_, value)| value)",
        ),
    ],
];

/// Items with commas, in lines that start with `indent`.
fn wrapped(items: impl Iterator<Item = String>, indent: &str) -> String {
    let mut lines = vec![indent.to_string()];
    for item in items {
        if lines
            .last()
            .is_some_and(|line| line.len() > indent.len() && line.len() + item.len() >= WIDTH)
        {
            lines.push(indent.into());
        }
        lines.last_mut().into_iter().for_each(|line| *line += &format!("{item}, "));
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// How many digits longer than the arguments a value can be, if that is not too many.
fn spare_digits(dfa: &Dfa, unit: usize) -> Option<usize> {
    let (rows, dead) = (dfa.rows().collect::<Vec<_>>(), dfa.dead());
    let after = |state: u32| {
        rows[state as usize].iter().step_by(unit).copied().filter(|&next| Some(next) != dead)
    };
    let mut states: Vec<u32> = after(0).filter(|&state| state != 0).collect();
    (0..=MAX_SPARE).find(|_| {
        let is_done = states.is_empty();
        states = states.iter().flat_map(|&state| after(state)).collect();
        states.sort_unstable();
        states.dedup();
        is_done
    })
}

/// The source of `losing`, or of `value` if the automaton has a further track, with `about` as its
/// opening comment.
pub fn emit_automaton(
    dfa: &Dfa,
    parameters: &[Parameter],
    about: &str,
    language: Language,
) -> Result<String> {
    let python = |_| {
        let walks = WALKS[0].iter().flat_map(|(start, step)| start.lines().chain(step.lines()));
        let lines = PYTHON.lines().chain(walks).chain(["int"]);
        lines.filter(|line| !line.contains('#')).collect::<Vec<_>>().join("\n")
    };
    let (numbers, names) = (numbers_in(parameters), free_names(parameters, language, python));
    let (radix, factors) = (dfa.numeration().radix() as usize, dfa.numeration().recurrence());
    let (is_of_values, unit) =
        (dfa.tracks().len() > numbers.len(), radix.pow(numbers.len() as u32));
    let is_nested = |each: &Parameter| matches!(&each.kind, Kind::Record(fields) if fields.iter().any(|field| matches!(field, Kind::Record(_))));
    let spare = if is_of_values { spare_digits(dfa, unit) } else { Some(0) };
    let Some(spare) = spare.filter(|_| !numbers.is_empty() && !parameters.iter().any(is_nested))
    else {
        return Err(Error::input("this automaton cannot be exported")
            .with_help("`grundy solve --batch` answers from it"));
    };
    let number = |term: &Term| {
        let (place, field) = match term.inner().collect::<Vec<_>>()[..] {
            [Term::Argument(place), Term::Int(field)] => (*place, format!("[{field}]")),
            _ => (if let Term::Argument(place) = term { *place } else { 0 }, String::new()),
        };
        let name = format!("{}{field}", names[place]);
        [format!("int({name})"), format!("Wide({name})"), format!("{name} as u128")]
            [language as usize]
            .clone()
    };
    let head = |(each, name): (&Parameter, &String)| match language {
        Language::Python => format!("{name}: {}", python_type(&each.kind)),
        Language::Cpp => format!("{} {name}", cpp_type(&each.kind)),
        Language::Rust => format!("{name}: {}", rust_type(&each.kind)),
    };
    let multiple = |(back, factor): (usize, u32)| {
        let place = format!(
            "places[{}{back}]",
            ["-", "places.size() - ", "places.len() - "][language as usize]
        );
        (factor > 0).then(|| if factor == 1 { place } else { format!("{factor} * {place}") })
    };
    let first = dfa.numeration().first_places().map(|place| place.to_string());
    let (indent, [open, close]) = if language == Language::Cpp {
        ("        ", ['{', '}'])
    } else {
        (["    ", "", "        "][language as usize], ['[', ']'])
    };
    let row = |row: &[u32]| {
        format!("{open}{}{close}", row.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
    };
    let truth = |accepts: &bool| {
        if language == Language::Rust {
            accepts.to_string()
        } else {
            u8::from(*accepts).to_string()
        }
    };
    let (start, step) = WALKS[language as usize][usize::from(is_of_values)];
    let fillings = [
        ("start", start.into()),
        ("step", step.into()),
        ("name", if is_of_values { "value" } else { "losing" }.into()),
        (
            "result",
            if is_of_values {
                ["int", "unsigned __int128", "u128"][language as usize]
            } else {
                "bool"
            }
            .into(),
        ),
        ("recurrence", Vec::from_iter((1..).zip(factors).filter_map(multiple)).join(" + ")),
        ("first", first[..dfa.numeration().order().max(2)].join(", ")),
        ("radix", radix.to_string()),
        ("unit", unit.to_string()),
        ("spare", spare.to_string()),
        ("letters", radix.pow(dfa.tracks().len() as u32).to_string()),
        ("states", dfa.accepting().len().to_string()),
        ("rows", wrapped(dfa.rows().map(row), indent)),
        ("accepts", wrapped(dfa.accepting().iter().map(truth), indent)),
        ("heads", parameters.iter().zip(&names).map(head).collect::<Vec<_>>().join(", ")),
        ("numbers", numbers.iter().map(number).collect::<Vec<_>>().join(", ")),
    ];
    let template = [PYTHON, CPP, RUST][language as usize].to_string();
    let code = fillings.iter().fold(template, |code, (name, filling): &(&str, String)| {
        code.replace(&format!("{{{name}}}"), filling)
    });
    Ok(comment(about, language) + &code)
}
