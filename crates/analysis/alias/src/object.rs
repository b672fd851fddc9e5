//! Where a pointer comes from.

use gyre_ir::{
    Attribute, CastOp, Constant, ConstantKind, Def, Function, GlobalId, GlobalKind, Op, Value,
};
use smallvec::{SmallVec, smallvec};

/// How many values are followed from one pointer.
const MOST_VALUES: usize = 24;

/// What a pointer is based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    /// An `alloca`, or an argument that is `noalias` or `byval`.
    Local(Value),
    /// A global variable.
    Global(GlobalId),
    /// Some other argument, which is based on no local object.
    Argument,
    /// A loaded, returned or made-up pointer, which is based on no object that has not escaped.
    Foreign,
    /// Anything at all.
    Mixed,
}

impl Object {
    /// Whether it is one object, apart from every other such.
    pub fn is_identified(self) -> bool {
        matches!(self, Self::Local(_) | Self::Global(_))
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Local(_) | Self::Mixed, _) | (_, Self::Local(_) | Self::Mixed) => Self::Mixed,
            _ => Self::Foreign,
        }
    }
}

/// The pointers that `pointer` is an offset from or a choice among.
pub(crate) fn sources<'f>(function: &'f Function, pointer: Value) -> &'f [Value] {
    match function.as_op(pointer) {
        Some((Op::GetElementPtr(_) | Op::Cast(CastOp::BitCast), operands)) => &operands[..1],
        Some((Op::Select, operands)) => &operands[1..],
        Some((Op::Phi, operands)) => operands,
        _ => &[],
    }
}

/// This is never remembered: simplifying a pointer can turn it from foreign to local.
pub(crate) fn trace(function: &Function, pointer: Value) -> Object {
    let mut seen: SmallVec<[Value; MOST_VALUES]> = smallvec![pointer];
    let (mut next, mut object) = (0, None::<Object>);
    while let Some(&value) = seen.get(next) {
        let sources = sources(function, value);
        if seen.len() + sources.len() > MOST_VALUES {
            return Object::Mixed;
        }
        if sources.is_empty() {
            let root = root(function, value);
            object = Some(object.map_or(root, |other| other.or(root)));
        }
        for source in sources {
            if !seen.contains(source) {
                seen.push(*source);
            }
        }
        next += 1;
    }
    object.unwrap_or(Object::Mixed)
}

fn root(function: &Function, pointer: Value) -> Object {
    match function.def(pointer) {
        Def::Inst(inst) if matches!(function.op(inst), Op::Alloca { .. }) => Object::Local(pointer),
        Def::Inst(_) => Object::Foreign,
        Def::Argument(index) => {
            let has = |attribute| function.argument_attributes(index).has(attribute);
            let is_own = has(Attribute::NoAlias) || has(Attribute::ByVal);
            if is_own { Object::Local(pointer) } else { Object::Argument }
        }
        Def::Constant(constant) => constant_root(function, constant),
    }
}

fn constant_root(function: &Function, constant: &Constant) -> Object {
    match &constant.kind {
        &ConstantKind::Global(id)
            if matches!(function.module().global(id).kind, GlobalKind::Variable(_)) =>
        {
            Object::Global(id)
        }
        ConstantKind::Expr(expr) if matches!(expr.op, Op::GetElementPtr(_)) => {
            constant_root(function, &expr.operands[0])
        }
        _ => Object::Foreign,
    }
}
