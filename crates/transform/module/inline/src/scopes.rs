//! Keeps what `noalias` parameters promised, as alias scopes on the inlined accesses.
//!
//! Only a callee with a loop gets them. Elsewhere they gain little, and a scope that is declared
//! inside a caller's loop says nothing across its iterations.

use gyre_alias::{Aliases, Location, ModRefInfo, Object};
use gyre_edit::{Edit, Imported, Reshape, declared_scopes};
use gyre_ir::hash::{Map, Set};
use gyre_ir::{
    Attribute, Constant, ConstantKind, Effects, Function, Inst, Intrinsic, Md, MdKind, MdNode,
    MdOperand, Op, Position, Type, Value,
};
use gyre_pass::Callee;
use smallvec::SmallVec;

/// As many as a mask of them has bits.
const MOST_SCOPES: usize = 8;

/// The `noalias` parameters of a callee, each with its new scope.
#[derive(Default)]
pub(crate) struct Scopes(SmallVec<[(Value, Md); 4]>);

/// Declares a scope before `call` for each parameter that gains from one.
pub(crate) fn declare(
    reshape: &mut Reshape,
    call: Inst,
    callee: &Callee,
    arguments: &[Value],
) -> Scopes {
    let (body, mut scopes) = (&callee.body, Scopes::default());
    if !callee.summary.has_loops {
        return scopes;
    }
    let mut domain = None;
    for (index, parameter) in body.arguments().enumerate() {
        // What a slot of the caller can overlap is plain without a scope.
        let is_slot =
            matches!(reshape.function().as_op(arguments[index]), Some((Op::Alloca { .. }, _)));
        let is_promised = body.argument_attributes(index).has(Attribute::NoAlias);
        if !is_promised || is_slot || body.is_unused(parameter) || scopes.0.len() == MOST_SCOPES {
            continue;
        }
        let domain = *domain.get_or_insert_with(|| reshape.add_node(|own| tuple(true, [own])));
        let scope = reshape.add_node(|own| tuple(true, [own, domain]));
        declare_scope(reshape, Position::Before(call), scope);
        scopes.0.push((parameter, scope));
    }
    scopes
}

fn declare_scope(reshape: &mut Reshape, at: Position, scope: Md) {
    let kind = ConstantKind::Metadata(reshape.add_node(|_| tuple(false, [scope])));
    let list = reshape.constant(Constant { ty: Type::METADATA, kind });
    reshape.insert_intrinsic(at, Intrinsic::NoAliasScopeDecl, &[], Type::VOID, &[list]);
}

/// Declares at `start` each scope that the copied code is in and does not declare. Such a scope
/// held for one call, and would otherwise hold across the iterations of a loop around it.
pub(crate) fn declare_inherited(reshape: &mut Reshape, start: Position, imported: &Imported) {
    let function = reshape.function();
    let insts = || imported.insts.iter().map(|it| it.1).filter(|&it| function.has_inst(it));
    let scopes_in = |list| function.node(list).map(|it| it.operands().to_vec()).unwrap_or_default();
    let mut lists: Vec<Md> =
        insts().filter_map(|it| function.attachment(it, MdKind::AliasScope)).collect();
    if lists.is_empty() {
        return;
    }
    let mut known: Set<Md> = Set::default();
    lists.retain(|&list| known.insert(list));
    let declared = insts().filter_map(|inst| declared_scopes(function, inst));
    known.extend(declared.flat_map(scopes_in).filter_map(|it| it.as_node()));
    let scopes = lists.into_iter().flat_map(scopes_in).filter_map(|it| it.as_node());
    for scope in scopes.filter(|&scope| known.insert(scope)).collect::<Vec<_>>() {
        declare_scope(reshape, start, scope);
    }
}

fn tuple(distinct: bool, nodes: impl IntoIterator<Item = Md>) -> MdNode {
    MdNode::Tuple { distinct, operands: nodes.into_iter().map(MdOperand::Node).collect() }
}

impl Scopes {
    /// Says of each copied access which scope it is in, and which it stays out of.
    pub(crate) fn annotate(&self, reshape: &mut Reshape, callee: &Callee, imported: &Imported) {
        if self.0.is_empty() {
            return;
        }
        let (body, mut aliases, mut lists) = (&callee.body, Aliases::default(), Map::default());
        let objects: SmallVec<[Location; 4]> =
            self.0.iter().map(|it| Location::at(body, it.0, None)).collect();
        for &(original, copy) in &imported.insts {
            if !reshape.function().has_inst(copy) || !gains_from_scopes(body, original) {
                continue;
            }
            let (info, object) =
                (ModRefInfo::of(body, original), Object::accessed_by(body, original));
            let (mut inside, mut outside) = (0u8, 0u8);
            for (index, location) in objects.iter().enumerate() {
                inside |= u8::from(object == Some(location.object)) << index;
                outside |= u8::from(!aliases.may_touch(body, &info, location)) << index;
            }
            for (kind, mask) in [(MdKind::AliasScope, inside), (MdKind::NoAlias, outside)] {
                if mask != 0 {
                    let old = reshape.function().attachment(copy, kind);
                    let list =
                        *lists.entry((old, mask)).or_insert_with(|| self.list(reshape, old, mask));
                    reshape.set_attachment(copy, kind, Some(list));
                }
            }
        }
    }

    /// The scopes of `old`, and those that `mask` selects.
    fn list(&self, reshape: &mut Reshape, old: Option<Md>, mask: u8) -> Md {
        let old = old.and_then(|it| reshape.function().node(it));
        let mut scopes: Vec<Md> =
            old.iter().flat_map(|it| it.operands()).filter_map(MdOperand::as_node).collect();
        let selected = self.0.iter().enumerate().filter(|it| mask >> it.0 & 1 == 1);
        scopes.extend(selected.map(|(_, scope)| scope.1));
        reshape.add_node(|_| tuple(false, scopes))
    }
}

/// Whether `inst` is an access, or a call after which the function goes on.
fn gains_from_scopes(body: &Function, inst: Inst) -> bool {
    use Intrinsic::*;
    match body.op(inst) {
        Op::Load(_) | Op::Store(_) => true,
        Op::Call(_) | Op::Invoke(_) => {
            !matches!(
                body.intrinsic(inst),
                Some(Assume | NoAliasScopeDecl | LifetimeStart | LifetimeEnd)
            ) && body.op(body.terminator(body.block_of(inst))) != Op::Unreachable
                && body.effects(inst).intersects(Effects::READ | Effects::WRITE)
        }
        _ => false,
    }
}
