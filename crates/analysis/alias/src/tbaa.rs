//! `!tbaa`, in the struct-path form that clang emits. Any other form says nothing.

use gyre_ir::hash::{Map, hash_bytes, hash_of};
use gyre_ir::{Function, Md, MdOperand, MdOrigin};
use hashbrown::HashTable;
use smallvec::SmallVec;

/// How deeply types may nest. It also ends the search in a cycle.
const DEEPEST: u32 = 32;

/// A type. Nodes that are spelled alike are one type, whatever their numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TypeId(usize);

/// The members of a struct with their offsets, or the parent of a scalar. A root has none.
type Members = SmallVec<[(TypeId, u64); 2]>;

struct Spelling {
    node: Md,
    members: Members,
    /// Of the name and the members.
    hash: u64,
    /// How many types are on the longest path to a root.
    height: u32,
}

#[derive(Clone, Copy)]
struct Tag {
    base: TypeId,
    access: TypeId,
    offset: u64,
}

#[derive(Default)]
pub(crate) struct Types {
    types: Vec<Spelling>,
    by_spelling: HashTable<TypeId>,
    by_node: Map<Md, TypeId>,
    has_fresh_nodes: bool,
    tags: Map<Md, Option<Tag>>,
}

impl Types {
    pub(crate) fn are_apart(&mut self, function: &Function, a: Md, b: Md) -> bool {
        let tags = (a != b).then(|| self.tag(function, a).zip(self.tag(function, b)));
        let Some((a, b)) = tags.flatten() else { return false };
        let is_shared = |ty: &TypeId| self.path(b.access, 0).any(|it| it.0 == *ty);
        // Types under different roots come from different languages.
        let Some(common) = self.path(a.access, 0).map(|it| it.0).find(is_shared) else {
            return false;
        };
        !self.reaches(a, b, common).or_else(|| self.reaches(b, a, common)).unwrap_or(false)
    }

    /// Whether the accesses may overlap, if the object of `inner` may be part of that of `outer`.
    fn reaches(&self, outer: Tag, inner: Tag, common: TypeId) -> Option<bool> {
        if outer.base == outer.access && outer.access == common {
            return Some(true);
        }
        let (ty, offset) = self.path(outer.base, outer.offset).find(|it| it.0 == inner.base)?;
        Some(offset == inner.offset || ty == outer.access || inner.base == inner.access)
    }

    /// `ty`, its member at `offset`, and so on to the root, each with the offset that is left.
    fn path(&self, ty: TypeId, offset: u64) -> impl Iterator<Item = (TypeId, u64)> {
        std::iter::successors(Some((ty, offset)), |&(ty, offset)| {
            let members = &self.types[ty.0].members;
            let (member, start) = members[..members.partition_point(|it| it.1 <= offset)].last()?;
            Some((*member, offset.checked_sub(*start)?))
        })
    }

    fn tag(&mut self, function: &Function, md: Md) -> Option<Tag> {
        if let Some(&known) = self.tags.get(&md) {
            return known;
        }
        let tag = self.read_tag(function, md);
        *self.tags.entry(md).or_insert(tag)
    }

    /// Forgets all that holds for one function only.
    pub(crate) fn forget_function(&mut self) {
        if self.has_fresh_nodes {
            *self = Self::default();
        }
    }

    fn read_tag(&mut self, function: &Function, md: Md) -> Option<Tag> {
        self.has_fresh_nodes |= matches!(md.origin(), MdOrigin::Fresh(_));
        let node = function.node(md)?;
        let [base, access, offset, ..] = node.operands() else { return None };
        let mut ty = |operand: &MdOperand| self.ty(function, operand.as_node()?, DEEPEST);
        Some(Tag { base: ty(base)?, access: ty(access)?, offset: offset.as_int()?.to_u64()? })
    }

    fn ty(&mut self, function: &Function, md: Md, depth: u32) -> Option<TypeId> {
        let ty = match self.by_node.get(&md) {
            Some(&known) => known,
            None => self.read_type(function, md, depth.checked_sub(1)?)?,
        };
        self.by_node.insert(md, ty);
        // A type that is too deep to read must stay unknown even if its members have been read before.
        (self.types[ty.0].height <= depth).then_some(ty)
    }

    fn read_type(&mut self, function: &Function, md: Md, depth: u32) -> Option<TypeId> {
        let node = function.node(md)?;
        let (name, mut members) = (node.tag()?, Members::with_capacity(node.operands().len() / 2));
        for pair in node.operands()[1..].chunks(2) {
            let offset = pair.get(1).map_or(Some(0), |it| it.as_int()?.to_u64())?;
            members.push((self.ty(function, pair[0].as_node()?, depth)?, offset));
        }
        let hash = hash_bytes(name) ^ hash_of(&members);
        let is_alike = |id: &TypeId| {
            let other = &self.types[id.0];
            (other.hash, &other.members) == (hash, &members)
                && function.node(other.node).is_some_and(|it| it.tag() == Some(name))
        };
        if let Some(&id) = self.by_spelling.find(hash, is_alike) {
            return Some(id);
        }
        let id = TypeId(self.types.len());
        let height = 1 + members.iter().map(|it| self.types[it.0.0].height).max().unwrap_or(0);
        self.types.push(Spelling { node: md, members, hash, height });
        self.by_spelling.insert_unique(hash, id, |id| self.types[id.0].hash);
        Some(id)
    }
}
