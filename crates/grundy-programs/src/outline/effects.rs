//! The global variables that a statement reads and changes itself.

use std::collections::BTreeSet;

use ruff_python_ast::{self as py, AnyNodeRef as Node, Expr, ExprContext};

use super::tree::{children, is_among, last_name, names_in, stored_name, walk, walk_into};

pub(super) type Names<'a> = BTreeSet<&'a str>;

/// The names through which a script gets its input.
pub(super) const INPUTS: [&str; 4] = ["input", "stdin", "argv", "fileinput"];
/// The methods that change their object.
const CHANGERS: &str = "append extend insert add update setdefault pop remove discard clear sort \
    reverse appendleft popleft";

#[derive(Default)]
pub(super) struct Effects<'a> {
    pub(super) reads: Names<'a>,
    pub(super) changes: Names<'a>,
}

/// The names on the way to an object, up to the first index: `a` and `b` for `a.b[i].c`.
pub(super) fn path_of(node: Node<'_>) -> Vec<&str> {
    fn steps(node: Node<'_>) -> Vec<&str> {
        match node {
            Node::ExprSubscript(own) => [steps((&*own.value).into()), vec![""]].concat(),
            Node::ExprAttribute(own) => [steps((&*own.value).into()), vec![&own.attr]].concat(),
            _ => vec![last_name(node)],
        }
    }
    steps(node).into_iter().take_while(|step| !step.is_empty()).collect()
}

/// Whether a node is an item or an attribute through which its object changes.
pub(super) fn is_change(node: &Node<'_>) -> bool {
    match node {
        Node::ExprSubscript(own) => own.ctx != ExprContext::Load,
        Node::ExprAttribute(own) => own.ctx != ExprContext::Load || is_among(&own.attr, CHANGERS),
        _ => false,
    }
}

fn as_comprehension(node: Node<'_>) -> Option<&py::Comprehension> {
    if let Node::Comprehension(own) = node { Some(own) } else { None }
}

fn is_scope(node: Node<'_>) -> bool {
    use Node::*;
    matches!(node, StmtFunctionDef(_) | StmtClassDef(_) | ExprLambda(_))
        || matches!(node, ExprListComp(_) | ExprSetComp(_) | ExprDictComp(_) | ExprGenerator(_))
}

/// The variable that a node binds in the scope around it.
fn bound_name(node: Node<'_>) -> Option<&str> {
    match node {
        Node::StmtFunctionDef(own) => Some(&own.name),
        Node::StmtClassDef(own) => Some(&own.name),
        Node::Parameter(own) => Some(&own.name),
        Node::Alias(own) => own.asname.as_ref().unwrap_or(&own.name).split('.').next(),
        Node::ExceptHandlerExceptHandler(own) => own.name.as_deref(),
        Node::PatternMatchAs(own) => own.name.as_deref(),
        Node::PatternMatchStar(own) => own.name.as_deref(),
        _ => stored_name(node),
    }
}

impl<'a> Effects<'a> {
    pub(super) fn of(statement: &'a py::Stmt) -> Self {
        let mut effects = Self::default();
        effects.visit(statement.into(), &Names::new(), &Names::new());
        let mut objects = Vec::from_iter(walk(statement).filter(is_change));
        for node in walk(statement) {
            let is_input = match node {
                // A call whose result is dropped may fill its arguments in.
                Node::StmtExpr(own) if let Expr::Call(call) = &*own.value => {
                    let given = call.arguments.args.iter().map(Node::from);
                    objects.extend(given.filter(|_| last_name(&*call.func) != "print"));
                    false
                }
                Node::ExprCall(call) => {
                    let file = call.arguments.args.first();
                    last_name(&*call.func) == "open"
                        && file.is_some_and(Expr::is_number_literal_expr)
                }
                Node::ExprAttribute(own) => INPUTS.contains(&own.attr.as_str()),
                _ => false,
            };
            effects.reads.extend(is_input.then_some("input"));
        }
        let roots = objects.into_iter().filter_map(|object| path_of(object).first().copied());
        effects.changes.extend(roots.filter(|name| effects.reads.contains(name)));
        effects
    }

    /// `locals` are the names that are not global here. A function sees only the `inherited` ones, which
    /// lack those of a class.
    fn visit(&mut self, node: Node<'a>, locals: &Names<'a>, inherited: &Names<'a>) {
        let is_global = |name: &&str| !locals.contains(name);
        let read = match node {
            Node::ExprName(name) if name.ctx == ExprContext::Load => Some(name),
            Node::StmtAugAssign(own) => own.target.as_name_expr(),
            _ => None,
        };
        self.reads.extend(read.map(|name| name.id.as_str()).filter(is_global));
        let is_set = !matches!(node, Node::Parameter(_) | Node::Alias(_));
        self.changes.extend(bound_name(node).filter(|name| is_set && is_global(name)));
        if !is_scope(node) {
            return children(node).into_iter().for_each(|each| self.visit(each, locals, inherited));
        }
        let own = || walk_into(node, |each| !is_scope(each)).skip(1);
        let mut inner: Names<'a> = match node.is_expression()
            && !matches!(node, Node::ExprLambda(_))
        {
            // A comprehension binds only its targets: `:=` in one binds outside it.
            true => {
                own().filter_map(as_comprehension).flat_map(|own| names_in(&own.target)).collect()
            }
            false => own().filter_map(bound_name).collect(),
        };
        inner.extend(inherited);
        for name in own().filter_map(Node::stmt_global).flat_map(|global| &global.names) {
            inner.remove(name.as_str());
        }
        // Python works these out before it enters the scope.
        let first = children(node).into_iter().find_map(as_comprehension);
        first.into_iter().for_each(|first| self.visit((&first.iter).into(), locals, inherited));
        for each in children(node) {
            match (each, node) {
                (Node::Parameters(_) | Node::Decorator(_), _) => {
                    self.visit(each, locals, inherited)
                }
                (_, Node::StmtClassDef(_)) => self.visit(each, &inner, inherited),
                _ => self.visit(each, &inner, &inner),
            }
        }
    }
}
