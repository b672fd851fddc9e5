//! The flags, attributes and metadata that hold only at an instruction's old place, or for its old users.

use gyre_ir::{Attribute, Function, Inst, MdKind, Op};
use smallvec::SmallVec;

use crate::Edit;

/// Whether metadata says nothing of an instruction's result.
fn is_about_access(kind: MdKind) -> bool {
    use MdKind::*;
    matches!(
        kind,
        Tbaa | TbaaStruct
            | AliasScope
            | NoAlias
            | InvariantLoad
            | AccessGroup
            | ParallelLoopAccess
            | AssignId
            | Prof
            | Unpredictable
    )
}

/// Whether a breach of this metadata only makes the result poison, or means nothing.
fn is_harmless(kind: MdKind) -> bool {
    use MdKind::*;
    matches!(kind, Range | NonNull | Align | Prof | Unpredictable)
}

/// Whether a breach of this attribute of an argument or result only makes that poison.
fn is_harmless_attribute(attribute: Attribute) -> bool {
    use Attribute::*;
    !matches!(attribute, NoUndef | Dereferenceable | DereferenceableOrNull | NoAlias)
}

pub(crate) fn drop_for_speculation<'m>(edit: &mut (impl Edit<'m> + ?Sized), inst: Inst) {
    edit.retain_attachments(inst, is_harmless);
    let Op::Call(site) = edit.function().op(inst) else { return };
    let module = edit.function().module();
    let mut site = module.call_site(site).clone();
    for set in site.arguments.iter_mut().chain([&mut site.result]) {
        *set = module.change_attributes(*set, |set| set.retain(is_harmless_attribute));
    }
    edit.set_op(inst, Op::Call(module.intern_call_site(&site)));
}

pub(crate) fn keep_for_more_users<'m>(edit: &mut (impl Edit<'m> + ?Sized), kept: Inst, twin: Inst) {
    let function = edit.function();
    let flags = function.flags(kept) & function.flags(twin);
    // With `!noundef`, a broken promise was undefined behaviour already.
    if function.attachment(kept, MdKind::NoUndef).is_none() {
        let lost = unshared(function, kept, twin);
        edit.retain_attachments(kept, |kind| is_about_access(kind) || !lost.contains(&kind));
    }
    edit.set_flags(kept, flags);
}

pub(crate) fn keep_common<'m>(edit: &mut (impl Edit<'m> + ?Sized), kept: Inst, twin: Inst) {
    let function = edit.function();
    let (flags, lost) =
        (function.flags(kept) & function.flags(twin), unshared(function, kept, twin));
    edit.retain_attachments(kept, |kind| !lost.contains(&kind));
    edit.set_flags(kept, flags);
}

/// The kinds of metadata that `inst` has, and `other` lacks or states otherwise.
fn unshared(function: &Function, inst: Inst, other: Inst) -> SmallVec<[MdKind; 4]> {
    let own = function.attachments(inst).iter();
    own.filter(|it| function.attachment(other, it.kind) != Some(it.node))
        .map(|it| it.kind)
        .collect()
}
