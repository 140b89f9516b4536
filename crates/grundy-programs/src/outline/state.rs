//! What one call of a function may leave behind for the next.

use ruff_python_ast::{AnyNodeRef as Node, Expr, ExprContext, Stmt};

use super::effects::{Names, is_change, path_of};
use super::set_up::{Module, as_main};
use super::tree::{children, is_among, last_name, names_in, stored_name, walk, walk_into};

/// The modules that keep nothing between calls.
const STATELESS: &str = "sys math itertools functools collections heapq bisect typing operator \
    string fractions re __future__ grundy dataclasses enum copy";

/// Whether it is made of numbers, strings and tuples alone.
fn is_fixed<'a>(node: impl Into<Node<'a>>) -> bool {
    use Node::*;
    !walk(node).any(|each| {
        matches!(each, ExprList(_) | ExprDict(_) | ExprSet(_) | ExprCall(_) | Comprehension(_))
    })
}

/// Whether a call might leave anything but a cache's entries.
pub(super) fn has_state(top: &[Stmt]) -> bool {
    let members = top.iter().filter_map(Stmt::as_class_def_stmt).flat_map(|class| &class.body);
    let keeps = |statement: &Stmt| {
        let decorators = match statement {
            Stmt::FunctionDef(own) => &own.decorator_list,
            Stmt::ClassDef(own) => &own.decorator_list,
            _ => {
                return !statement.is_expr_stmt()
                    && as_main(statement).is_none()
                    && !is_fixed(statement);
            }
        };
        !decorators.iter().all(|own| walk(own).any(|part| last_name(part).contains("cache")))
    };
    let changes = |node: Node<'_>| match node {
        Node::StmtGlobal(_) => true,
        Node::ParameterWithDefault(own) => !own.default().is_none_or(is_fixed),
        Node::ExprAttribute(own) => own.ctx == ExprContext::Store,
        Node::StmtImport(own) => !own.names.iter().all(|alias| is_among(&alias.name, STATELESS)),
        Node::StmtImportFrom(own) => {
            !own.module.as_ref().is_some_and(|name| is_among(name, STATELESS))
        }
        _ => false,
    };
    top.iter().chain(members).any(keeps) || top.iter().flat_map(walk).any(changes)
}

/// Whether a call may keep something under a key that leaves out an argument.
pub(super) fn has_stale_memo<'a>(module: &Module<'a>, function: &'a str) -> bool {
    module.reach([function].into()).into_iter().any(|name| {
        let Some((definition, changes)) = module.definition(name) else { return false };
        let mut shared = Vec::from_iter(changes.into_iter().map(|own| vec![own]));
        let members = definition.as_class_def_stmt().into_iter().flat_map(|class| &class.body);
        let fields = members.filter(|each| each.is_assign_stmt() || each.is_ann_assign_stmt());
        for field in fields.flat_map(names_in) {
            shared.extend(["self", "cls", name].map(|owner| vec![owner, field]));
        }
        is_stale(definition.into(), shared, Names::new())
    })
}

/// `shared` has the paths of the objects that outlast a call.
fn is_stale<'a>(node: Node<'a>, mut shared: Vec<Vec<&'a str>>, mut arguments: Names<'a>) -> bool {
    match node {
        Node::StmtGlobal(own) => return own.names.iter().any(|name| shared.contains(&vec![name])),
        Node::StmtFunctionDef(function) => {
            arguments = &arguments & &names_in(node).collect();
            for each in function.parameters.posonlyargs.iter().chain(&function.parameters.args) {
                use Expr::*;
                if let Some(Dict(_) | List(_) | Set(_) | Call(_) | BinOp(_)) = each.default() {
                    shared.push(vec![each.name()]);
                }
                arguments.insert(each.name());
            }
            arguments.retain(|&name| name != "self" && !shared.contains(&vec![name]));
            let is_shared =
                |target: &Node<'a>| shared.iter().any(|path| path_of(*target).starts_with(path));
            let own = walk_into(node, |each| !matches!(each, Node::StmtFunctionDef(_)));
            for target in own.filter(is_change).filter(is_shared) {
                let (named, mut key) = (Names::from_iter(names_in(target)), Names::new());
                for assignment in walk(node).filter_map(Node::stmt_assign) {
                    let mut set =
                        assignment.targets.iter().filter_map(|each| stored_name(each.into()));
                    if set.any(|name| named.contains(name)) {
                        key.extend(names_in(&*assignment.value));
                    }
                }
                let is_one_table = arguments.len() == 1 && last_name(target) == "append";
                if !is_one_table && !arguments.is_subset(&(&key | &named)) {
                    return true;
                }
            }
        }
        _ if node.is_expression() => return false,
        _ => {}
    }
    children(node).into_iter().any(|each| is_stale(each, shared.clone(), arguments.clone()))
}
