//! The description of a kernel: loops over three arrays. Any value of these types renders to valid IR.

mod loops;
mod terms;

use std::fmt;

use strum::VariantArray;

use crate::graph::{Graph, VariableId};
use crate::module_text::ModuleText;
use crate::program::{Distance, Form, Number, Target, Width};

/// A module with one function, `T @f(ptr %p, ptr %q, ptr %r, iN %n, iN %m, iN %len, T %c)`.
///
/// `%n` and `%m` bound its loops, and `%len` is what checked subscripts must stay below. Both
/// `Display` and `Debug` give its LLVM assembly.
#[derive(Clone)]
pub struct Kernel {
    pub(crate) scalar: Scalar,
    /// The type of the induction variables and subscripts.
    pub(crate) index: Width,
    /// If given, the `range` of `%n` and `%m` ends here.
    pub(crate) size_limit: Option<u8>,
    pub(crate) is_noalias: [bool; 3],
    pub(crate) has_tbaa: bool,
    pub(crate) body: Vec<Item>,
}

/// The type of the arrays' elements, and of all that is computed from them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scalar {
    Integer(Width),
    Float { is_double: bool, may_reassociate: bool },
}

#[derive(Clone, Copy, Debug, VariantArray)]
pub(crate) enum Base {
    P,
    Q,
    R,
}

/// One of the two variables that loops carry. The result is their sum.
#[derive(Clone, Copy, Debug, VariantArray)]
pub(crate) enum Accumulator {
    Total,
    Other,
}

/// A bound or a stride.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Extent {
    Constant(i8),
    N,
    M,
    /// The induction variable of the nearest loop, plus a constant. It makes a nest triangular.
    Outer(i8),
}

/// `base[stride * i + ... + offset]`
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub(crate) base: Base,
    /// A stride for the induction variable of each of some loops around it.
    pub(crate) terms: Vec<(Distance, Extent)>,
    pub(crate) offset: i8,
    /// What happens if the subscript is not below `%len`.
    pub(crate) check: Option<Failure>,
}

#[derive(Clone, Copy, Debug, VariantArray)]
pub(crate) enum Failure {
    /// Calls a `noreturn` function with the subscript and the length.
    Panic,
    Trap,
    /// Returns the subscript.
    Return,
}

#[derive(Clone, Copy, Debug, VariantArray)]
pub(crate) enum Arithmetic {
    Add,
    Sub,
    Mul,
    Min,
    Max,
    /// `fadd` on floats.
    Xor,
    /// Unsigned, and so undefined for zero.
    Divide,
}

#[derive(Clone, Debug)]
pub(crate) enum Term {
    Load(Reference),
    Number(Number),
    /// `%c`
    Invariant,
    Induction(Distance),
    Accumulator(Accumulator),
    Binary(Arithmetic, Box<[Term; 2]>),
    /// The third if the first is less than the second, and else the fourth.
    Select(Box<[Term; 4]>),
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Store(Reference, Term),
    /// Combines an element with a term, in place.
    Update(Reference, Arithmetic, Term),
    Reduce(Accumulator, Arithmetic, Term),
    Assign(Accumulator, Term),
    IfLess([Term; 2], Vec<Item>),
    /// Leaves a loop.
    BreakIfLess([Term; 2], Distance),
    /// Counts from zero by this step until it meets the term's low three bits, which it may never do.
    Seek(Term, u8),
    Loop(Level, Vec<Item>),
}

/// One loop, over `start..end`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    pub(crate) start: Extent,
    pub(crate) end: Extent,
    pub(crate) step: u8,
    pub(crate) is_descending: bool,
    /// Whether it is guarded and tested at the bottom, and not tested at the top.
    pub(crate) is_rotated: bool,
}

/// Renders a kernel.
struct Lowering {
    scalar: Scalar,
    index: Width,
    module: ModuleText,
    graph: Graph,
    accumulators: [VariableId; 2],
    /// The loops around the current block, outermost first.
    open: Vec<loops::OpenLoop>,
    /// What each load and store ends with.
    attachments: String,
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scalar, index, .. } = *self;
        let (mut graph, mut module) = (Graph::new(Form::Minimal), ModuleText::default());
        let zero = scalar.constant(Number::Small(0));
        let accumulators = [("total", &*zero), ("other", "%c")]
            .map(|(name, initial)| graph.variable(name.to_owned(), scalar, initial));
        let attachments = if self.has_tbaa { tbaa(&mut module) } else { String::new() };
        let mut lowering =
            Lowering { scalar, index, module, graph, accumulators, open: Vec::new(), attachments };
        lowering.items(&self.body);
        let [total, other] = accumulators.map(|it| lowering.graph.read(it));
        let result = lowering.arithmetic(Arithmetic::Add, &total, &other);
        lowering.graph.emit(format!("ret {scalar} {result}"));

        let [p, q, r] = self.is_noalias.map(|it| if it { "ptr noalias" } else { "ptr" });
        let range = self.size_limit.map(|limit| format!(" range({index} 0, {limit})"));
        let size = format!("{index} noundef{}", range.unwrap_or_default());
        let header = format!(
            "define {scalar} @f({p} %p, {q} %q, {r} %r, {size} %n, {size} %m, \
             {index} noundef %len, {scalar} noundef %c)"
        );
        lowering.module.define(&header, &lowering.graph);
        f.write_str(&lowering.module.render(Target::X86_64))
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

/// The attachment that gives an access the one element type.
fn tbaa(module: &mut ModuleText) -> String {
    let root = module.node(|_| "!{!\"root\"}".into());
    let ty = module.node(|_| format!("!{{!\"element\", {root}, i64 0}}"));
    format!(", !tbaa {}", module.node(|_| format!("!{{{ty}, {ty}, i64 0}}")))
}
