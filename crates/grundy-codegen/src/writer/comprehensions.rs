//! Writes a row that has one result for each item of another.

use grundy_terms::{Binding, Each, Op, Term};

use super::{Text, Writer};
use crate::Language;

impl Writer<'_> {
    pub(super) fn each(&mut self, each: &Each) -> Text {
        let (row, outer) = (self.write(&each.over).text, (self.items.clone(), self.bounds.items));
        self.bounds.bind(each);
        self.name_variables(each);
        let (test, body) = each.clauses();
        let text = match self.language {
            Language::Python => self.in_python(each, &row),
            language => {
                let test = test.map(|test| self.closure(each, test) + ", ").unwrap_or_default();
                let name = match each.binding {
                    Binding::Numbered | Binding::Fields(_) if language == Language::Cpp => {
                        "each_record"
                    }
                    Binding::Item | Binding::Numbered | Binding::Fields(_) => "each",
                    Binding::Line => "each_line",
                    Binding::Running => "running",
                    Binding::Children => "fold_tree",
                };
                let row = match each.binding {
                    Binding::Numbered => self.borrowed(format!("numbered({row})")).text,
                    _ => row,
                };
                let (suffix, body) =
                    (if test.is_empty() { "" } else { "_if" }, self.closure(each, body));
                format!("{name}{suffix}({row}, {test}{body})")
            }
        };
        (self.items, self.bounds.items) = outer;
        self.borrowed(text)
    }

    /// The result for one line of an argument, in Python.
    pub(super) fn one_of_each(&mut self, each: &Each, index: i64) -> Option<Text> {
        let (Binding::Line, Term::Argument(place), None) =
            (each.binding, &each.over, each.clauses().0)
        else {
            return None;
        };
        let outer = (self.items.clone(), self.bounds.items);
        self.bounds.bind(each);
        self.items[each.first] = format!("{}[{index}]", self.arguments[*place]);
        let text = self.write(&each.body);
        (self.items, self.bounds.items) = outer;
        Some(text)
    }

    fn name_variables(&mut self, each: &Each) {
        let initial = match (&each.over, each.binding) {
            (Term::Argument(place), Binding::Item) => {
                self.arguments[*place].chars().take(1).filter(char::is_ascii_lowercase).collect()
            }
            (Term::Apply(Op::Range, _), _) => "i".into(),
            (_, Binding::Line) => "r".into(),
            _ => String::new(),
        };
        for number in each.first..each.first + each.binding.width() {
            self.items[number] = match each.binding {
                Binding::Numbered if number > each.first => self.fresh("ij", ""),
                Binding::Running if number > each.first => self.fresh("tq", ""),
                _ => self.fresh(&format!("{initial}xyzuvw"), "l"),
            };
        }
    }

    /// The name of each variable, or `unread` for one that a term does not read.
    fn variables(&self, each: &Each, term: &Term, unread: &str) -> Vec<String> {
        let name = |number: usize| if term.reads(number) { &*self.items[number] } else { unread };
        (each.first..each.first + each.binding.width()).map(name).map(Into::into).collect()
    }

    fn in_python(&mut self, each: &Each, row: &str) -> String {
        let (names, (test, body)) = (self.variables(each, &each.body, "_"), each.clauses());
        let test =
            test.map(|test| format!(" if {}", self.write(test).within(1))).unwrap_or_default();
        let (body, own) = (self.write(body).text, &self.items[each.first..]);
        match each.binding {
            Binding::Numbered => {
                format!("[{body} for {}, {} in enumerate({row}){test}]", names[1], names[0])
            }
            Binding::Running => {
                format!("list(accumulate({row}, lambda {}, {}: {body}, initial=0))", own[1], own[0])
            }
            Binding::Children => format!("fold_tree({row}, lambda {}: {body})", names[0]),
            _ => format!("[{body} for {} in {row}{test}]", names.join(", ")),
        }
    }

    /// A function of the variables, in C++ or Rust.
    fn closure(&mut self, each: &Each, term: &Term) -> String {
        let (is_line, body) =
            (matches!(each.binding, Binding::Line | Binding::Children), self.write(term).text);
        if self.language == Language::Cpp {
            let typed =
                |name: String| format!("{} {name}", if is_line { "const Row&" } else { "Int" });
            let names = self.variables(each, term, "").into_iter().map(typed);
            let names = Vec::from_iter(names.map(|name| name.trim().to_string()));
            return format!("[&]({}) {{ return {body}; }}", names.join(", "));
        }
        let names = self.variables(each, term, "_").join(", ");
        match each.binding {
            Binding::Item => format!("|{names}: Int| {body}"),
            Binding::Numbered | Binding::Fields(_) => format!("|[{names}]| {body}"),
            _ => format!("|{names}| {body}"),
        }
    }
}
