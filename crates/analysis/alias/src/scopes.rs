//! `!alias.scope` and `!noalias`.

use gyre_ir::{Function, Inst, Md, MdKind};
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
        function.attachments(inst).iter().for_each(|it| scopes.note(it.kind, it.node));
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

    #[inline]
    pub(crate) fn exclude(self, function: &Function, other: Self) -> bool {
        let covers = |a: Self, b: Self| covers(function, a.outside?, b.inside?);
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
    inside.iter().any(|scope| outside.contains(scope)).then_some(())?;
    let domain = |&scope| function.node(scope)?.operands().get(1)?.as_node();
    let domains: SmallVec<[Md; 8]> = inside.iter().map(domain).collect::<Option<_>>()?;
    let is_covered = |domain| {
        inside.iter().zip(&domains).all(|(scope, own)| own != domain || outside.contains(scope))
    };
    Some(domains.iter().any(is_covered))
}
