//! A function's parameters, from their annotations or else from their uses.

use grundy_core::Kind;
use ruff_python_ast::{self as py, Expr};
use serde::Deserialize;

use super::tree::{is_among, last_name};
use super::uses::Uses;

const ROWS: &str = "list tuple sequence iterable collection deque";
/// The longest annotation in quotes that is read.
const MAX_QUOTED: usize = 200;

/// A parameter of a function.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Formal {
    /// Its name.
    pub name: String,
    /// Whether it may be left out.
    pub has_default: bool,
    /// Whether an annotation gives its kind. Otherwise that is guessed from its uses.
    pub is_annotated: bool,
    #[serde(skip)]
    kind: Option<Kind>,
    /// The type of collection at each depth.
    pub(crate) containers: Vec<String>,
}

impl Formal {
    pub(super) fn of(
        formal: &py::ParameterWithDefault,
        function: &py::StmtFunctionDef,
        uses: &mut Uses<'_>,
    ) -> Self {
        let value = uses.local(function, formal.name());
        let guessed = || (None, vec!["list".into(); uses.lists(value, 0)]);
        let (kind, containers) = formal.annotation().map_or_else(guessed, annotated);
        if containers.first().is_some_and(|outer| is_among(outer, ROWS)) {
            uses.item(value);
        }
        Self {
            name: formal.name().to_string(),
            has_default: formal.default.is_some(),
            is_annotated: kind.is_some(),
            kind: kind.or_else(|| Some(uses.kind(value, 0))),
            containers,
        }
    }

    /// What it seems to take.
    pub fn kind(&self) -> Kind {
        self.kind.clone().unwrap_or(Kind::Natural)
    }
}

/// The kind, if an annotation says all of that, and the type of collection at each depth.
fn annotated(node: &Expr) -> (Option<Kind>, Vec<String>) {
    let generic = match node {
        Expr::Subscript(generic) => generic,
        Expr::StringLiteral(text) if text.value.len() <= MAX_QUOTED => {
            let parsed = ruff_python_parser::parse_expression(text.value.to_str());
            return parsed.map_or((None, Vec::new()), |parsed| annotated(parsed.expr()));
        }
        _ => {
            let (name, kind) = (last_name(node), |kind| (Some(kind), Vec::new()));
            return match name {
                "int" => kind(Kind::Natural),
                "Signed" => kind(Kind::Signed),
                "bool" => kind(Kind::Bool),
                "str" => kind(Kind::Str),
                "Bag" => (Some(Kind::Bag), vec![name.into()]),
                _ => (None, vec![name.to_lowercase()]),
            };
        }
    };
    let name = last_name(&*generic.value).to_lowercase();
    let items = generic
        .slice
        .as_tuple_expr()
        .map_or(std::slice::from_ref(&*generic.slice), |all| &all.elts);
    let (kinds, inner): (Vec<_>, Vec<_>) =
        items.iter().filter(|item| !item.is_ellipsis_literal_expr()).map(annotated).unzip();
    let kind = match kinds.into_iter().collect::<Option<Vec<Kind>>>().as_deref() {
        Some(fields @ [_, _, ..]) if name == "tuple" && fields.len() == items.len() => {
            Some(Kind::Record(fields.into()))
        }
        Some([item, ..]) if is_among(&name, ROWS) => Some(Kind::Row(item.clone().into())),
        Some([item, ..]) if is_among(&name, "set frozenset") => {
            Some(Kind::Set(item.clone().into()))
        }
        _ => None,
    };
    (kind, [name].into_iter().chain(inner.into_iter().next().unwrap_or_default()).collect())
}
