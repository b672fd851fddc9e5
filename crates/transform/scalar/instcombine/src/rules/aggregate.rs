//! `extractvalue`, which is moved toward whatever made the member.

use gyre_ir::{Compound, Constant, Flags, Int, Op, Position, Type};

use crate::expr::{Expr, Rewrite, byte_gep, load, phi, select};
use crate::pattern::Node;

/// The most fields that a phi or load is split into.
const MAX_FIELDS: u64 = 4;

fn extract(whole: Node, path: &[u32], ty: Type) -> Expr {
    let path = whole.function().module().intern_indices(path);
    Expr::new(Op::ExtractValue(path), ty, vec![whole.into()])
}

fn path_of<'f>(node: Node<'f>) -> Option<&'f [u32]> {
    let (Op::ExtractValue(path) | Op::InsertValue(path)) = node.op()? else { return None };
    Some(node.function().module().indices(path))
}

/// Whether the members of `node` are at hand.
fn is_assembled(node: Node) -> bool {
    node.is_constant() || matches!(node.op(), Some(Op::InsertValue(_)))
}

/// A member comes from inside the inserted one, or from what was there before the insertion.
pub(super) fn of_insert(root: Node) -> Option<Expr> {
    let whole = Some(root.operand(0)).filter(|it| matches!(it.op(), Some(Op::InsertValue(_))))?;
    let (wanted, set) = (path_of(root)?, path_of(whole)?);
    match wanted.strip_prefix(set) {
        Some([]) => None,
        Some(rest) => Some(extract(whole.operand(1), rest, root.ty())),
        None => (!set.starts_with(wanted)).then(|| extract(whole.operand(0), wanted, root.ty())),
    }
}

/// A small struct like `like`, with the fields that `field` gives for each index and type.
fn assembled(like: Node, mut field: impl FnMut(u32, Type) -> Option<Expr>) -> Option<Expr> {
    let (module, ty) = (like.function().module(), like.ty());
    module.types().as_struct(ty)?;
    let count = module.types().member_count(ty).filter(|&count| count <= MAX_FIELDS)?;
    (0..count as u32).try_fold(Constant::poison(ty).into(), |rest: Expr, index| {
        let member = field(index, module.types().member(ty, index.into())?)?;
        Some(Expr::new(Op::InsertValue(module.intern_indices(&[index])), ty, vec![rest, member]))
    })
}

/// A phi of structs that is taken apart becomes a phi for each field.
pub(super) fn of_phi(root: Node) -> Option<Rewrite> {
    let whole = Some(root.operand(0)).filter(|it| it.is_phi())?;
    let (function, block) = (root.function(), whole.block()?);
    function.insertion_point(block)?;
    // An `invoke` has no place after it in its own block, and a `catchswitch` none before it.
    let has_room = function.phi_inputs(whole.inst()?).all(|(edge, input)| {
        let end = function.terminator(edge.from);
        let feeds_itself = input == whole.value && edge.from == block;
        input != end.value()
            && !function.op(end).is_pad()
            && root.can_run(edge.from)
            && !feeds_itself
    });
    if !has_room || !whole.operands().any(|input| is_assembled(input) || input.is_phi()) {
        return None;
    }
    let fields = assembled(whole, |index, ty| {
        Some(phi(block, ty, whole.operands().map(|input| extract(input, &[index], ty)).collect()))
    });
    Some(Rewrite::Other(whole.inst()?, fields?))
}

/// A member of `c ? x : y` is a choice of members.
pub(super) fn of_select(root: Node) -> Option<Expr> {
    let (c, x, y) = root.operand(0).select()?;
    let path = path_of(root).filter(|_| is_assembled(x) || is_assembled(y))?;
    Some(select(c, extract(x, path, root.ty()), extract(y, path, root.ty())))
}

/// A field of a loaded struct is loaded alone, if the struct is only taken apart.
pub(super) fn of_load(root: Node) -> Option<Expr> {
    let whole = root.operand(0);
    let (Op::Load(access), &[index]) = (whole.op()?, path_of(root)?) else { return None };
    let (function, address) = (root.function(), whole.operand(0));
    let is_taken_apart = whole.users().enumerate().all(|(count, user)| {
        count < MAX_FIELDS as usize && matches!(user.op(), Some(Op::ExtractValue(_)))
    });
    let is_struct = !matches!(function.types().compound(whole.ty())?, Compound::Array { .. });
    let layout =
        function.module().layout().filter(|_| access.is_simple() && is_taken_apart && is_struct)?;
    let offset = *layout.field_offsets(whole.ty())?.get(index as usize)?;
    let bytes = Int::new(layout.index_width(address.ty().address_space()?), offset);
    let align = function.alignment(whole.inst()?)?.at(offset);
    let field = load(root.ty(), byte_gep(address, bytes).with(Flags::INBOUNDS), align);
    Some(field.at(Position::Before(whole.inst()?)))
}
