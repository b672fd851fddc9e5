//! `!alias.scope` and `!noalias`.

use gyre_ir::{Attribute, ConstantKind, Function, Inst, Md, MdKind, MdNode};
use smallvec::SmallVec;

/// Longer lists say nothing, so that a query takes constant time.
const MOST_SCOPES: usize = 64;

/// The scopes that an access is in, and those that it promises to stay out of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Scopes {
    inside: Option<Md>,
    outside: Option<Md>,
}

impl Scopes {
    #[inline]
    pub(crate) fn of(function: &Function, inst: Inst) -> Self {
        let mut scopes = Self::default();
        for attachment in function.attachments(inst) {
            scopes.note(attachment.kind, attachment.node);
        }
        scopes
    }

    #[inline]
    pub(crate) fn note(&mut self, kind: MdKind, node: Md) {
        match kind {
            MdKind::AliasScope => self.inside = Some(node),
            MdKind::NoAlias => self.outside = Some(node),
            _ => {}
        }
    }

    pub(crate) fn may_be_declared_by(self, function: &Function, declaration: Inst) -> bool {
        let argument =
            function.operands(declaration).get(1).and_then(|&it| function.as_constant(it));
        let Some(&ConstantKind::Metadata(list)) = argument.map(|it| &it.kind) else { return true };
        let Some(declared) = function.node(list) else { return true };
        [self.inside, self.outside].into_iter().flatten().any(|own| {
            function.node(own).is_none_or(|own| {
                own.operands().len() > MOST_SCOPES
                    || declared.operands().iter().any(|it| own.operands().contains(it))
            })
        })
    }

    #[inline]
    pub(crate) fn exclude(self, function: &Function, other: Self) -> bool {
        // A scope holds for one call, and a coroutine's body outlives its call.
        let holds = || !function.has(Attribute::PresplitCoroutine);
        let covers = |a: Self, b: Self| Some(covers(function, a.outside?, b.inside?)? && holds());
        covers(self, other) == Some(true) || covers(other, self) == Some(true)
    }
}

/// Whether, in some domain that `inside` mentions, `outside` has all of its scopes.
fn covers(function: &Function, outside: Md, inside: Md) -> Option<bool> {
    let list = |list| -> Option<SmallVec<[Md; 8]>> {
        let node = function.node(list).filter(|it| it.operands().len() <= MOST_SCOPES)?;
        node.operands().iter().map(|it| it.as_node()).collect()
    };
    let (outside, inside) = (list(outside)?, list(inside)?);
    if !inside.iter().any(|scope| outside.contains(scope)) {
        return None;
    }
    let domain = |&scope| function.node(scope)?.operands().get(1)?.as_node();
    let domains: SmallVec<[Md; 8]> = inside.iter().map(domain).collect::<Option<_>>()?;
    let is_covered = |domain| {
        let mut scopes = inside.iter().zip(&domains);
        scopes.all(|(scope, &own)| outside.contains(scope) || are_distinct(function, own, domain))
    };
    Some(domains.iter().copied().any(is_covered))
}

/// Whether two domains surely differ. Nodes that are spelled alike are one, whatever their numbers.
fn are_distinct(function: &Function, a: Md, b: Md) -> bool {
    let Some((first, second)) = function.node(a).zip(function.node(b)).filter(|_| a != b) else {
        return false;
    };
    let is_unique = |md, node: &MdNode| {
        matches!(node, MdNode::Tuple { distinct: true, .. })
            || node.operands().first().and_then(|it| it.as_node()) == Some(md)
    };
    is_unique(a, &first)
        || is_unique(b, &second)
        || first.tag().zip(second.tag()).is_some_and(|(first, second)| first != second)
}
