//! `ipsccp`: finds the integer parameters of internal functions that every call gives the same constant.
//!
//! ```text
//!   define internal @f(i32 %n)                define internal @f(i32 range(i32 8, 9) %n)
//!   call @f(i32 8);  call @f(i32 8)     =>
//! ```
//!
//! A module pass changes no body, so this one states the constant as a range, and `sccp` uses it.
//! A parameter that is passed on carries its constant with it, round a recursion too.

use gyre_ir::hash::Map;
use gyre_ir::{
    Attribute, AttributeArgument, Call, Def, Function, GlobalId, GlobalKind, Int, Module, Type,
};
use gyre_pass::{Context, Definitions, ModulePass, Statistic};

const NAME: &str = "ipsccp";
static FOUND: Statistic = Statistic { pass: NAME, description: "Parameters found constant" };

/// The pass.
pub struct IpSccp;

/// A function, and the position of one of its parameters.
type Parameter = (GlobalId, usize);

/// What the calls seen so far give a parameter.
#[derive(Clone, PartialEq, Eq)]
enum Given {
    Nothing,
    Constant(Int),
    Varying,
}

#[derive(Default)]
struct Calls {
    /// The functions all of whose calls may yet be seen, and what those give each parameter.
    given: Map<GlobalId, Vec<Given>>,
    /// For a parameter, those to which it is passed on.
    passed_on: Map<Parameter, Vec<Parameter>>,
}

impl ModulePass for IpSccp {
    fn name(&self) -> &'static str {
        NAME
    }

    fn run(&self, module: &mut Module, definitions: &dyn Definitions, context: &mut Context) {
        let mut calls = Calls::of(module, definitions);
        calls.propagate();
        calls.give_up_on_uncalled();
        calls.propagate();
        for id in module.global_ids() {
            for (index, given) in calls.given.remove(&id).into_iter().flatten().enumerate() {
                if let Given::Constant(constant) = given {
                    state(module, (id, index), &constant);
                    context.count(&FOUND, 1);
                }
            }
        }
    }
}

impl Calls {
    fn of(module: &Module, definitions: &dyn Definitions) -> Self {
        let given = module.global_ids().filter_map(|id| Some((id, open_parameters(module, id)?)));
        let mut calls = Self { given: given.collect(), ..Self::default() };
        let mut scratch = None;
        for id in module.global_ids() {
            let Some(body) = definitions.body(id) else {
                definitions.visit_mentions(id, &mut |it| _ = calls.given.remove(&it));
                continue;
            };
            let signature = body.own_signature().or(module.global(id).signature());
            for constant in signature.into_iter().flat_map(|it| it.constants()) {
                constant.visit_globals(&mut |it| _ = calls.given.remove(&it));
            }
            let mut names_any = false;
            for constant in body.constants() {
                constant.visit_globals(&mut |it| {
                    module.visit_through_tables(it, &mut |it| {
                        names_any |= calls.given.get(&it).is_some_and(|it| is_open(it))
                    })
                });
            }
            if names_any {
                let function = scratch.get_or_insert_with(|| Function::new(module, id));
                function.unpack(body);
                calls.add_body(function);
            }
        }
        calls
    }

    fn add_body(&mut self, function: &Function) {
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            for (index, &operand) in function.operands(inst).iter().enumerate() {
                let Some(constant) = function.as_constant(operand) else { continue };
                if index == 0 && function.as_call(inst).is_some_and(|call| self.add_call(call)) {
                    continue;
                }
                constant.visit_globals(&mut |it| {
                    function.module().visit_through_tables(it, &mut |it| _ = self.given.remove(&it))
                });
            }
        }
    }

    /// Returns whether `call` is a direct one of a function with a parameter that may still be constant.
    fn add_call(&mut self, call: Call) -> bool {
        let function = call.caller();
        let callee = call
            .direct_callee()
            .filter(|&it| function.module().global(it).value_type == call.site.function_type);
        let Some((callee, parameters)) = callee.and_then(|it| Some((it, self.given.get_mut(&it)?)))
        else {
            return false;
        };
        for (index, (given, &argument)) in parameters.iter_mut().zip(call.arguments()).enumerate() {
            match function.def(argument) {
                _ if *given == Given::Varying => {}
                Def::Argument(own) => {
                    self.passed_on.entry((function.id(), own)).or_default().push((callee, index))
                }
                _ => {
                    _ = given.meet(
                        function.as_int(argument).cloned().map_or(Given::Varying, Given::Constant),
                    )
                }
            }
        }
        is_open(parameters)
    }

    /// A function that nothing calls stays, and must still do what it did if a checker or a debugger runs it.
    fn give_up_on_uncalled(&mut self) {
        for given in self.given.values_mut().flatten().filter(|it| **it == Given::Nothing) {
            *given = Given::Varying;
        }
    }

    /// Each parameter changes at most twice, and the result does not depend on the order.
    fn propagate(&mut self) {
        let mut pending: Vec<Parameter> = self.passed_on.keys().copied().collect();
        while let Some((id, index)) = pending.pop() {
            let source = self.given.get(&id).map_or(Given::Varying, |it| it[index].clone());
            for &(callee, position) in self.passed_on.get(&(id, index)).into_iter().flatten() {
                if self.given.get_mut(&callee).is_some_and(|it| it[position].meet(source.clone())) {
                    pending.push((callee, position));
                }
            }
        }
    }
}

impl Given {
    /// Takes in one more call, and returns whether that changed anything.
    fn meet(&mut self, other: Self) -> bool {
        if other == Self::Nothing || *self == other || *self == Self::Varying {
            return false;
        }
        *self = if *self == Self::Nothing { other } else { Self::Varying };
        true
    }
}

fn is_open(parameters: &[Given]) -> bool {
    parameters.iter().any(|it| *it != Given::Varying)
}

/// The parameters of an internal function, if one is an integer.
fn open_parameters(module: &Module, id: GlobalId) -> Option<Vec<Given>> {
    let global = Some(module.global(id))
        .filter(|it| it.is_definition && it.linkage.is_local() && it.signature().is_some())?;
    let types = &module.types().as_function(global.value_type)?.params;
    let open = |ty: &Type| if ty.int_width().is_some() { Given::Nothing } else { Given::Varying };
    types.iter().any(|ty| ty.int_width().is_some()).then(|| types.iter().map(open).collect())
}

fn state(module: &mut Module, (id, index): Parameter, constant: &Int) {
    let mut signature = module.global(id).signature().expect("it is a function").clone();
    let range =
        AttributeArgument::Range(constant.clone(), constant.add(&Int::one(constant.width())));
    signature.set_param(
        index,
        module.change_attributes(signature.param(index), |set| set.set(Attribute::Range, range)),
    );
    module.global_mut(id).kind = GlobalKind::Function(signature);
}
