//! `loop-simplify`: each loop gets a preheader, one latch and dedicated exits.
//!
//! The editor makes that form. What is left for the pass is to decide, before back edges are
//! merged, whether they are really two loops that share a header. A phi that some back edges leave
//! unchanged tells them apart:
//!
//! ```text
//!   header: i = phi [0, entry], [i, a], [i + 1, b]        outer:  i = phi [0, entry], [i + 1, b]
//!                                                   =>    header: (back edge from a)
//! ```

use gyre_edit::{Edit, Editor, LoopForm, Scope, can_split};
use gyre_ir::{Edge, Effects, Function, Inst, Position, Value};
use gyre_loopinfo::{Loop, LoopView};
use gyre_pass::{Context, FunctionPass, LoopQueue, Statistic};

const NAME: &str = "loop-simplify";
static SEPARATED: Statistic = Statistic { pass: NAME, description: "Nested loops separated" };

/// A header with this many back edges is a dispatcher, not a nest.
const TOO_MANY_BACK_EDGES: usize = 8;

/// The pass.
pub struct LoopSimplify;

impl FunctionPass for LoopSimplify {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, editor: &mut Editor, context: &mut Context) {
        simplify(editor, LoopForm::Simplified, context);
    }
}

/// Separates nests, then has the editor keep `form`. This is what comes before every loop pass.
pub fn simplify(editor: &mut Editor, form: LoopForm, context: &mut Context) {
    if !editor.form().is_simplified() && !editor.loops().is_empty() {
        editor.remove_unreachable_blocks();
        // Separating a loop costs all that is inside it.
        let is_shallow = !editor.has_deep_nest();
        let mut queue = LoopQueue::default();
        while let Some(id) = queue.next(editor.loops()) {
            while is_shallow && separate_nest(editor, id) {
                context.count(&SEPARATED, 1);
            }
            fold_unchanging_phis(editor, id);
        }
    }
    editor.keep(form);
}

/// Gives the outer of two loops that share a header a header of its own.
fn separate_nest(editor: &mut Editor, id: Loop) -> bool {
    let Some(phi) = dividing_phi(editor.view(id)) else { return false };
    if editor.ensure_preheader(id).is_none() {
        return false;
    }
    let changing = editor.function().phi_inputs(phi).filter(|&(_, input)| input != phi.value());
    let outer_edges: Vec<Edge> = changing.map(|(edge, _)| edge).collect();
    editor.reshape(Scope::Loop(id), |reshape| reshape.split_edges(&outer_edges, ".outer"));
    true
}

/// A header phi that some back edges change and others do not, if the loop may be divided by it.
fn dividing_phi(view: LoopView) -> Option<Inst> {
    let (function, header) = (view.function, view.header());
    let back_edges: Vec<Edge> = view.back_edges().take(TOO_MANY_BACK_EDGES).collect();
    if !(2..TOO_MANY_BACK_EDGES).contains(&back_edges.len()) {
        return None;
    }
    let divides = |&phi: &Inst| {
        let kept = back_edges.iter().filter(|&&edge| function.phi_input(phi, edge) == phi.value());
        (1..back_edges.len()).contains(&kept.count()) && only_input(function, phi).is_none()
    };
    let phi = function.phis(header).find(divides)?;
    let can_divide = !function.op(function.first_non_phi(header)).is_pad()
        && back_edges.iter().all(|&edge| can_split(function, edge))
        // Threads meet again at a loop's header, so a second header would change which ones meet.
        && !view.insts().any(|inst| function.effects(inst).contains(Effects::CONVERGENT));
    can_divide.then_some(phi)
}

/// Replaces the header phis that no back edge changes.
fn fold_unchanging_phis(editor: &mut Editor, id: Loop) {
    for phi in editor.function().phis(editor.loops().header(id)).collect::<Vec<_>>() {
        // An `invoke`'s result may reach the phi and yet not dominate the loop.
        let is_available = |&input: &Value| {
            let start = Position::Start(editor.loops().header(id));
            editor.dominators().is_available_at(editor.function(), input, start)
        };
        if let Some(input) = only_input(editor.function(), phi).filter(is_available) {
            editor.replace(phi, input);
        }
    }
}

/// The one value other than itself that `phi` takes.
fn only_input(function: &Function, phi: Inst) -> Option<Value> {
    let mut inputs = function.operands(phi).iter().copied().filter(|&input| input != phi.value());
    inputs.next().filter(|&first| inputs.all(|input| input == first))
}
