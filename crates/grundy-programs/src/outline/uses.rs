//! Guesses the kinds of parameters without annotations, from how values are used. Values that meet,
//! in an assignment or a call, share one entry.

use std::collections::{HashMap, HashSet};

use grundy_core::Kind;
use ruff_python_ast::{self as py, AnyNodeRef as Node, CmpOp, Expr, ExprContext, Operator};

use super::tree::{children, formals, is_among, last_name, stored_name, walk};

/// The most rows within rows.
const MAX_DEPTH: usize = 4;
/// Functions that copy a collection and that read one, and the methods of text and of lists.
const COPIES: &str = "sorted list tuple set frozenset reversed deque iter";
const READERS: &str = "len sum enumerate zip Counter groupby accumulate permutations combinations \
    any all heapify xor pairwise";
const OF_TEXT: &str = "replace split startswith endswith find rfind strip lstrip rstrip lower upper \
    isdigit isalpha islower isupper zfill";
const OF_LISTS: &str = "append pop sort remove insert copy extend reverse";

/// What a value has been seen to be, or to be treated as.
type Marks = u8;
const TRUTH: Marks = 1;
const LETTER: Marks = 2;
const WORD: Marks = 4;
const LIST: Marks = 8;
const TUPLE: Marks = 16;
const TEXT: Marks = LETTER | WORD;
const ROW: Marks = LIST | TUPLE;

/// The place of an entry.
pub(super) type Use = usize;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The entry that stands for this one, once they have met.
    same: Option<Use>,
    marks: Marks,
    /// How many fields it is unpacked into.
    width: usize,
    item: Option<Use>,
}

/// A function, by where it starts, or the file.
type Scope = Option<u32>;

/// Variables of one name are taken to be one, unless a function binds its own.
#[derive(Default)]
pub(super) struct Uses<'a> {
    entries: Vec<Entry>,
    functions: HashMap<&'a str, &'a py::StmtFunctionDef>,
    variables: HashMap<(Scope, String), Use>,
    scopes: Vec<(Scope, HashSet<&'a str>)>,
}

fn scope_of(function: &py::StmtFunctionDef) -> Scope {
    Some(function.range.start().into())
}

impl<'a> Uses<'a> {
    pub(super) fn new(statements: &'a [py::Stmt]) -> Self {
        let functions = statements.iter().flat_map(walk).filter_map(Node::stmt_function_def);
        let functions = functions.map(|function| (function.name.as_str(), function)).collect();
        let mut uses = Self { functions, ..Self::default() };
        statements.iter().for_each(|statement| _ = uses.of(statement));
        uses
    }

    /// A function's variable, or its result under the name `return`.
    pub(super) fn local(&mut self, function: &py::StmtFunctionDef, name: &str) -> Use {
        self.variable(scope_of(function), name)
    }

    pub(super) fn is_truth(&self, value: Use) -> bool {
        self.entry(value).marks & TRUTH != 0
    }

    pub(super) fn kind(&self, value: Use, depth: usize) -> Kind {
        let Entry { marks, width, item, .. } = self.entry(value);
        let is_letter = |item: Entry| item.marks & !ROW == LETTER && item.item.is_none();
        match item {
            _ if marks & TEXT != 0 || item.is_some_and(|item| is_letter(self.entry(item))) => {
                Kind::Str
            }
            _ if width > 0 => Kind::Record(vec![Kind::Natural; width]),
            Some(item) if depth < MAX_DEPTH => Kind::Row(self.kind(item, depth + 1).into()),
            _ => Kind::Natural,
        }
    }

    /// How many levels, from the outside, the code treats as lists.
    pub(super) fn lists(&self, value: Use, depth: usize) -> usize {
        let Entry { marks, item: Some(item), .. } = self.entry(value) else { return 0 };
        let inner = if depth < MAX_DEPTH { self.lists(item, depth + 1) } else { 0 };
        let is_list = marks & ROW == LIST || inner > 0 && marks & ROW == 0;
        if is_list && self.kind(value, 0) != Kind::Str { 1 + inner } else { 0 }
    }

    /// What stands for the items of a value, which is from now on a collection.
    pub(super) fn item(&mut self, value: Use) -> Use {
        let (root, fresh) = (self.root(value), self.fresh(0));
        *self.entries[root].item.get_or_insert(fresh)
    }

    fn root(&self, value: Use) -> Use {
        std::iter::successors(Some(value), |&own| self.entries[own].same).last().unwrap_or(value)
    }

    fn entry(&self, value: Use) -> Entry {
        self.entries[self.root(value)]
    }

    fn fresh(&mut self, marks: Marks) -> Use {
        self.entries.push(Entry { marks, ..Entry::default() });
        self.entries.len() - 1
    }

    fn row(&mut self, item: Option<Use>, marks: Marks) -> Use {
        let (row, other) = (self.fresh(marks), self.fresh(0));
        self.entries[row].item = item.or(Some(other));
        row
    }

    fn mark(&mut self, value: Use, marks: Marks) {
        let root = self.root(value);
        self.entries[root].marks |= marks;
    }

    fn meet(&mut self, one: Use, other: Use) -> Use {
        let (own, other) = (self.root(one), self.root(other));
        if own != other {
            let Entry { marks, width, item, .. } = self.entries[other];
            self.entries[other].same = Some(own);
            let kept = &mut self.entries[own];
            (kept.marks, kept.width) =
                (kept.marks | marks, if kept.width > 0 { kept.width } else { width });
            if let Some(item) = item {
                let own = self.item(own);
                self.meet(own, item);
            }
        }
        own
    }

    fn variable(&mut self, scope: Scope, name: &str) -> Use {
        let fresh = self.fresh(0);
        *self.variables.entry((scope, name.into())).or_insert(fresh)
    }

    fn of_each<T: 'a>(&mut self, nodes: impl IntoIterator<Item = &'a T>) -> Vec<Use>
    where
        &'a T: Into<Node<'a>>,
    {
        nodes.into_iter().map(|node| self.of(node)).collect()
    }

    fn of(&mut self, node: impl Into<Node<'a>>) -> Use {
        let node = node.into();
        match node {
            Node::StmtFunctionDef(function) => self.function(function),
            Node::StmtReturn(py::StmtReturn { value: Some(value), .. }) => {
                let scope = self.scopes.last().and_then(|(scope, _)| *scope);
                let (result, value) = (self.variable(scope, "return"), self.of(&**value));
                self.meet(result, value);
            }
            Node::StmtAssign(own) => own.targets.iter().for_each(|to| self.assign(to, &own.value)),
            Node::StmtFor(own) => {
                self.run_over(&own.target, &own.iter);
                self.of_each(own.body.iter().chain(&own.orelse));
            }
            Node::Comprehension(own) => {
                self.run_over(&own.target, &own.iter);
                self.of_each(&own.ifs);
            }
            _ => return self.expression(node),
        }
        self.fresh(0)
    }

    fn function(&mut self, function: &'a py::StmtFunctionDef) {
        let given = || formals(function).into_iter().map(|each| each.name().as_str());
        let names = walk(function).filter_map(stored_name).chain(given()).collect();
        self.scopes.push((scope_of(function), names));
        self.of_each(&function.body);
        self.scopes.pop();
        // A cache hashes the arguments.
        for name in given().filter(|_| !function.decorator_list.is_empty()) {
            let formal = self.local(function, name);
            self.mark(formal, TUPLE);
        }
    }

    fn expression(&mut self, node: Node<'a>) -> Use {
        match node {
            Node::ExprName(name) => {
                let owner = self.scopes.iter().rfind(|(_, names)| names.contains(&*name.id));
                self.variable(owner.and_then(|(scope, _)| *scope), &name.id)
            }
            Node::ExprAttribute(own) if last_name(&*own.value) == "self" => {
                self.variable(None, &format!("self.{}", own.attr))
            }
            Node::ExprBooleanLiteral(_) => self.fresh(TRUTH),
            Node::ExprStringLiteral(text) => {
                self.fresh(if text.value.chars().count() == 1 { LETTER } else { WORD })
            }
            Node::ExprListComp(py::ExprListComp { elt, generators, .. })
            | Node::ExprSetComp(py::ExprSetComp { elt, generators, .. })
            | Node::ExprGenerator(py::ExprGenerator { elt, generators, .. }) => {
                self.of_each(generators);
                let item = self.of(&**elt);
                self.row(Some(item), if matches!(node, Node::ExprListComp(_)) { LIST } else { 0 })
            }
            Node::ExprSubscript(own) => {
                let (whole, key) = (self.of(&*own.value), self.of(&*own.slice));
                self.mark(whole, if own.ctx == ExprContext::Load { 0 } else { LIST });
                self.mark(key, TUPLE);
                let item = self.item(whole);
                if own.slice.is_slice_expr() { whole } else { item }
            }
            Node::ExprStarred(own) => {
                let whole = self.of(&*own.value);
                self.item(whole)
            }
            Node::ExprCompare(own) => self.comparison(own),
            Node::ExprCall(own) => self.call(own),
            _ => {
                let inner = Vec::from_iter(children(node).into_iter().map(|each| self.of(each)));
                self.combined(node, &inner)
            }
        }
    }

    fn combined(&mut self, node: Node<'a>, inner: &[Use]) -> Use {
        let is_row = |node: &Expr| node.is_tuple_expr() || node.is_list_expr();
        match (node, inner) {
            (Node::ExprIf(_), &[yes, _, no]) => self.meet(yes, no),
            (Node::ExprBoolOp(_), &[.., last]) => last,
            (Node::ExprUnaryOp(own), _) if own.op.is_not() => self.fresh(TRUTH),
            (Node::ExprBinOp(own), &[left, right]) => {
                let sides = [left, right].map(|side| self.entry(side));
                let marks = sides[0].marks | sides[1].marks;
                match own.op {
                    Operator::Add if marks & TEXT != 0 => {
                        inner.iter().for_each(|&side| self.mark(side, LETTER));
                        self.fresh(WORD)
                    }
                    Operator::Add if sides[0].item.or(sides[1].item).is_some() => {
                        self.meet(left, right)
                    }
                    Operator::Mult if is_row(&own.left) || is_row(&own.right) => {
                        self.row(None, marks & ROW)
                    }
                    _ => self.fresh(0),
                }
            }
            (Node::ExprTuple(own), _) => {
                let named = own.elts.iter().zip(inner).filter(|(item, _)| item.is_name_expr());
                named.for_each(|(_, &item)| self.mark(item, TUPLE));
                self.row(None, TUPLE)
            }
            (Node::ExprList(_), _) => self.row(None, LIST),
            _ => self.fresh(0),
        }
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr) {
        if let (Expr::Tuple(targets), Expr::Tuple(values)) = (target, value) {
            return targets
                .iter()
                .zip(values)
                .for_each(|(target, value)| self.assign(target, value));
        }
        let value = self.of(value);
        self.bind(target, value);
    }

    fn bind(&mut self, target: &'a Expr, value: Use) {
        if let Expr::Tuple(py::ExprTuple { elts, .. }) | Expr::List(py::ExprList { elts, .. }) =
            target
        {
            self.item(value);
            let root = self.root(value);
            self.entries[root].width =
                if elts.iter().any(Expr::is_starred_expr) { 0 } else { elts.len() };
        } else {
            let target = self.of(target);
            self.meet(target, value);
        }
    }

    fn run_over(&mut self, target: &'a Expr, over: &'a Expr) {
        if let (Expr::Tuple(targets), Expr::Call(call)) = (target, over)
            && let name @ ("enumerate" | "zip") = last_name(&*call.func)
        {
            let pairs = targets.iter().skip(usize::from(name != "zip")).zip(&call.arguments.args);
            return pairs.for_each(|(target, over)| self.run_over(target, over));
        }
        let whole = self.of(over);
        let item = self.item(whole);
        self.bind(target, item);
    }

    fn comparison(&mut self, node: &'a py::ExprCompare) -> Use {
        let (left, right) = (self.of(&*node.left), self.of_each(&node.comparators)[0]);
        if !matches!(node.ops[0], CmpOp::In | CmpOp::NotIn) {
            for (one, other) in [(left, right), (right, left)] {
                let Entry { marks, item, .. } = self.entry(other);
                self.mark(one, marks & TEXT);
                if item.is_some() && marks & ROW != 0 {
                    self.item(one);
                    self.mark(one, marks & ROW);
                }
            }
        } else if node.comparators[0].is_literal_expr() {
            self.mark(left, LETTER);
        } else if node.left.is_literal_expr() && self.entry(left).marks == WORD {
            self.mark(right, WORD);
        } else {
            let item = self.item(right);
            self.mark(item, self.entry(left).marks & LETTER);
        }
        self.fresh(TRUTH)
    }

    fn call(&mut self, node: &'a py::ExprCall) -> Use {
        let (name, given) = (last_name(&*node.func), self.of_each(&node.arguments.args));
        self.of_each(&node.arguments.keywords);
        if let Some(&function) = self.functions.get(name) {
            for (formal, &value) in formals(function).into_iter().zip(&given) {
                let formal = self.local(function, formal.name());
                self.meet(formal, value);
            }
            return self.local(function, "return");
        }
        if let Expr::Attribute(method) = &*node.func {
            let owner = self.of(&*method.value);
            if is_among(name, OF_TEXT) {
                self.mark(owner, WORD);
                return self.fresh(if name == "replace" { WORD } else { 0 });
            } else if let ("join", Some(&words)) = (name, given.first()) {
                let item = self.item(words);
                self.mark(item, LETTER);
                return self.fresh(WORD);
            } else if is_among(name, OF_LISTS) || is_among(name, "count index") {
                self.mark(owner, if is_among(name, OF_LISTS) { LIST } else { 0 });
                let item = self.item(owner);
                self.mark(item, given.first().map_or(0, |&sought| self.entry(sought).marks & TEXT));
            }
        }
        match (name, &given[..]) {
            ("ord", &[letter, ..]) => self.mark(letter, LETTER),
            (_, &[whole, ..]) if is_among(name, COPIES) => {
                let item = self.item(whole);
                let made = [("sorted", LIST), ("list", LIST), ("tuple", TUPLE)];
                return self
                    .row(Some(item), made.iter().find(|own| own.0 == name).map_or(0, |own| own.1));
            }
            ("max" | "min", &[whole]) => return self.item(whole),
            ("map" | "filter" | "reduce", &[_, whole, ..]) => _ = self.item(whole),
            ("zip", _) => given.iter().for_each(|&whole| _ = self.item(whole)),
            (_, &[whole, ..]) if is_among(name, READERS) => _ = self.item(whole),
            _ => {}
        }
        self.fresh(if is_among(name, "any all bool") { TRUTH } else { 0 })
    }
}
