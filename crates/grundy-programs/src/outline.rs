//! What a function's text says of it. `python/outline.py` reads that, and runs none of it.

use std::time::Duration;

use grundy_core::wording::{abridged, listed, nearest};
use grundy_core::{Budget, Error, Kind, Result};
use serde::Deserialize;
use serde_json::json;

use crate::script::needs_python;
use crate::{Command, Ending, Script};

/// What is known of a function before it is called.
#[derive(Clone, Debug, Deserialize)]
pub struct Outline {
    /// Its name, with its class.
    pub name: String,
    /// The file as it is run: without the code that reads input, and with its lists annotated.
    pub(crate) text: String,
    /// Its positional parameters. The worker fills them in for a function that no `def` makes.
    pub(crate) parameters: Option<Vec<Formal>>,
    /// Whether it seems to return truths, so that a 0 or a 1 from it is one too.
    pub gives_truths: bool,
    /// The numbers in the file's functions and constants, rising.
    pub constants: Vec<u64>,
    /// The characters of their short strings.
    pub letters: String,
    /// Whether one call might leave something that changes the answer of the next.
    pub(crate) has_state: bool,
    /// Whether it keeps something under a key that leaves out an argument.
    pub(crate) has_stale_memo: bool,
    /// The names that the file defines, and whether it might define others.
    names: Vec<String>,
    is_open: bool,
    /// The interpreter itself, which starts sooner than a script that stands in for it.
    pub(crate) python: String,
}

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
    shape: Shape,
    /// The type of collection at each depth, where the annotation names one.
    pub(crate) containers: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shape {
    #[default]
    Natural,
    Signed,
    Bool,
    Str,
    Bag,
    Row(Box<Shape>),
    Set(Box<Shape>),
    Record(Vec<Shape>),
}

impl Shape {
    fn kind(&self) -> Kind {
        match self {
            Self::Natural => Kind::Natural,
            Self::Signed => Kind::Signed,
            Self::Bool => Kind::Bool,
            Self::Str => Kind::Str,
            Self::Bag => Kind::Bag,
            Self::Row(item) => Kind::Row(item.kind().into()),
            Self::Set(item) => Kind::Set(item.kind().into()),
            Self::Record(fields) => Kind::Record(fields.iter().map(Self::kind).collect()),
        }
    }
}

impl Formal {
    /// What it seems to take.
    pub fn kind(&self) -> Kind {
        self.shape.kind()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Outline(Outline),
    Fault { line: usize, cause: String, help: String },
}

impl Outline {
    pub(crate) fn read(script: &Script, budget: &Budget) -> Result<Self> {
        let (main, state) =
            (include_str!("../python/outline.py"), include_str!("../python/state.py"));
        let words = ["-I", "-S", "-c", main, state].map(Into::into);
        let mut python =
            Command::new([script.interpreter()].into_iter().chain(words).collect(), None);
        let request = json!({"text": script.source.text(), "function": script.function});
        let run = python.run(&request.to_string(), Duration::MAX, budget).map_err(|error| {
            if error.kind() == grundy_core::ErrorKind::Input { needs_python(error) } else { error }
        })?;
        let outline = match (serde_json::from_str(&run.output), run.ending) {
            (Ok(Reply::Outline(outline)), Ending::Finished) => outline,
            (Ok(Reply::Fault { line, cause, help }), _) => {
                return Err(script.source.blame(line, Error::input(cause).with_help(help)));
            }
            _ => {
                let said = run.errors.lines().last().unwrap_or("it printed nothing of use");
                return Err(needs_python(Error::input(format!(
                    "`{}` failed: {said}",
                    python.name()
                ))));
            }
        };
        let is_known = outline.parameters.is_some() || outline.names.contains(&outline.name);
        if is_known || outline.is_open || script.pickle.is_some() {
            return Ok(outline);
        }
        Err(outline.missing().at(script.source.name()))
    }

    /// The error for a function that the file lacks.
    pub(crate) fn missing(&self) -> Error {
        let names = self.names.iter().map(String::as_str);
        let help = match nearest(&self.name, names.clone()) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None if self.names.is_empty() => "define it there, with `def`".into(),
            None => {
                format!("it has {}", listed(names.take(8).map(|name| format!("`{name}`")), "and"))
            }
        };
        Error::input(format!("there is no function `{}`", abridged(&self.name))).with_help(help)
    }

    /// The function's positional parameters.
    pub fn parameters(&self) -> &[Formal] {
        self.parameters.as_deref().unwrap_or_default()
    }
}
