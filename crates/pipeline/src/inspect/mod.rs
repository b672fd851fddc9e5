//! The steps of a pipeline that only look: printers and verifiers.

mod evolution;
mod structure;

use gyre_edit::{Edit, Editor};
use gyre_report::{Detail, Symbol, dot_graph};

use crate::Graph;
use crate::fault::{Auditor, Fault};

#[derive(Clone, Copy, Debug, strum::EnumString, strum::IntoStaticStr, strum::VariantNames)]
pub(crate) enum Inspection {
    #[strum(serialize = "print<domtree>")]
    PrintDominators,
    #[strum(serialize = "print<loops>")]
    PrintLoops,
    #[strum(serialize = "print<irreducible-cycles>")]
    PrintIrreducible,
    /// Holds whether to print the expression of every instruction too.
    #[strum(serialize = "print<scalar-evolution>")]
    PrintEvolution(bool),
    #[strum(serialize = "dot-cfg")]
    DrawInstructions,
    #[strum(serialize = "dot-cfg-only")]
    DrawNames,
    #[strum(serialize = "verify")]
    Verify,
    #[strum(serialize = "verify<domtree>")]
    VerifyDominators,
    #[strum(serialize = "verify<loops>")]
    VerifyLoops,
    #[strum(serialize = "verify<scalar-evolution>")]
    VerifyEvolution,
}

impl Inspection {
    pub(crate) fn draws(self) -> bool {
        matches!(self, Self::DrawInstructions | Self::DrawNames)
    }

    /// Returns the graph that it drew, if any.
    pub(crate) fn run(
        self,
        editor: &mut Editor,
        auditor: &mut Auditor,
        log: &mut String,
    ) -> Result<Option<Graph>, Fault> {
        let function = editor.function();
        let draw = |detail| {
            let dot = dot_graph(function, editor.loops(), detail);
            Ok(Some(Graph { id: function.id(), symbol: Symbol::of(function), dot }))
        };
        match self {
            Self::DrawInstructions => return draw(Detail::Instructions),
            Self::DrawNames => return draw(Detail::Names),
            Self::PrintDominators => _ = structure::print_dominators(editor, log),
            Self::PrintLoops => _ = structure::print_loops(editor, log),
            Self::PrintIrreducible => _ = structure::print_irreducible(editor, log),
            Self::PrintEvolution(classifies) => _ = evolution::print(editor, classifies, log),
            Self::VerifyEvolution => editor.scev().check()?,
            Self::Verify => auditor.verify(function)?,
            Self::VerifyDominators => editor.dominators().check(function)?,
            Self::VerifyLoops => editor.loops().check(function)?,
        }
        Ok(None)
    }
}
