//! A function of two integers that grows by one instruction at a time, beside its truth tables.

use std::rc::Rc;

use gyre_fold::*;
use gyre_ir::hash::Map;
use gyre_ir::*;

use crate::model::{Operation, Outcomes, POISON, TRAP, evaluate, members, refines, undef};

/// A module with one function, of two integers of this width.
pub(crate) fn module(width: u32) -> Module {
    let mut module = Module::default();
    let ty = module.types().function(Type::VOID, &[Type::int(width); 2]);
    module.add_global(Global::new("f".into(), ty, GlobalKind::Function(Signature::default())));
    module
}

pub(crate) struct Lab<'m> {
    pub(crate) function: Function<'m>,
    pub(crate) arguments: [Value; 2],
    /// What each value can be, for each pair of arguments.
    tables: Map<Value, Rc<[Outcomes]>>,
    recipes: Map<Value, (Operation, Vec<Value>)>,
    rows: usize,
}

impl<'m> Lab<'m> {
    pub(crate) fn new(module: &'m Module) -> Self {
        let mut function = Function::new(module, module.global_ids().next().unwrap());
        let entry = function.create_block();
        function.place_block(entry, None);
        let [x, y] = function.arguments().collect::<Vec<_>>()[..] else { unreachable!() };
        let width = function.ty(x).int_width().unwrap();
        let inputs: Vec<Outcomes> =
            (0..1 << width).map(|it| 1 << it).chain([POISON, undef(width)]).collect();
        let (count, mut tables) = (inputs.len(), Map::default());
        tables.insert(x, (0..count * count).map(|row| inputs[row / count]).collect());
        tables.insert(y, (0..count * count).map(|row| inputs[row % count]).collect());
        Self { function, arguments: [x, y], tables, recipes: Map::default(), rows: count * count }
    }

    pub(crate) fn width(&self, value: Value) -> u32 {
        self.function.ty(value).int_width().unwrap()
    }

    /// Every constant of this width, poison and `undef` last.
    pub(crate) fn constants(&mut self, width: u32) -> Vec<Value> {
        let numbers = (0..1 << width).map(|it| Constant::int(Int::new(width, it)));
        let all =
            numbers.chain([Constant::poison, Constant::undef].map(|make| make(Type::int(width))));
        all.map(|constant| self.function.constant(constant)).collect()
    }

    pub(crate) fn append(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Value {
        let inst = self.function.create_inst(op, ty, operands);
        self.function.set_flags(inst, flags);
        self.function.insert(inst, Position::End(self.function.entry()));
        inst.value()
    }

    pub(crate) fn add(&mut self, operation: Operation, operands: &[Value]) -> Value {
        let (ty, none) = (self.function.ty(*operands.last().unwrap()), Flags::empty());
        let module = self.function.module();
        let value = match operation {
            Operation::Binary(op, flags) => self.append(Op::Binary(op), flags, ty, operands),
            Operation::Compare(it, flags) => self.append(Op::ICmp(it), flags, Type::I1, operands),
            Operation::Cast(op, flags, to) => {
                self.append(Op::Cast(op), flags, Type::int(to), operands)
            }
            Operation::Select => self.append(Op::Select, none, ty, operands),
            Operation::Call(intrinsic, flag) => {
                let flag = flag.map(|it| self.function.constant(Constant::bool(it)));
                self.call(intrinsic, ty, &[operands, flag.as_slice()].concat())
            }
            Operation::Checked(intrinsic, member) => {
                let pair = self.call(intrinsic, module.types().tuple(&[ty, Type::I1]), operands);
                let op = Op::ExtractValue(module.intern_indices(&[member]));
                self.append(op, none, [ty, Type::I1][member as usize], &[pair])
            }
        };
        self.recipes.insert(value, (operation, operands.to_vec()));
        value
    }

    fn call(&mut self, intrinsic: Intrinsic, result: Type, arguments: &[Value]) -> Value {
        let module = self.function.module();
        let params: Vec<Type> = arguments.iter().map(|&it| self.function.ty(it)).collect();
        let ty = module.types().function(result, &params);
        let callee = module.declare_intrinsic(&format!("llvm.{}", intrinsic.stem().unwrap()), ty);
        let callee = self.function.constant(module.address_of(callee));
        let site = module.intern_call_site(&CallSite::plain(ty, arguments.len()));
        self.append(Op::Call(site), Flags::empty(), result, &[&[callee], arguments].concat())
    }

    pub(crate) fn table(&mut self, value: Value) -> Rc<[Outcomes]> {
        if let Some(table) = self.tables.get(&value) {
            return table.clone();
        }
        let table: Rc<[Outcomes]> = match self.function.as_constant(value) {
            Some(constant) => vec![outcomes(constant); self.rows].into(),
            None => {
                let (operation, operands) = self.recipes[&value].clone();
                let width = self.width(*operands.last().unwrap());
                let tables: Vec<_> = operands.iter().map(|&it| self.table(it)).collect();
                let row = |row| {
                    [0, 1, 2].map(|index| tables.get(index).map_or(1, |it: &Rc<[_]>| it[row]))
                };
                (0..self.rows).map(|index| evaluate(operation, width, &row(index))).collect()
            }
        };
        self.tables.insert(value, table.clone());
        table
    }

    pub(crate) fn simplify(&mut self, value: Value) -> Option<Value> {
        Some(match Simplifier::new(&self.function, None).inst(self.function.as_inst(value)?)? {
            Simplified::Value(value) => value,
            Simplified::Constant(constant) => self.function.constant(constant),
        })
    }

    /// Returns whether `value` simplifies, and asserts that it is then refined.
    pub(crate) fn check_simplification(&mut self, value: Value) -> bool {
        let Some(simpler) = self.simplify(value) else { return false };
        let (before, after) = (self.table(value), self.table(simpler));
        let is_right = self.width(value) == self.width(simpler)
            && after.iter().zip(&*before).all(|(&after, &before)| refines(after, before));
        assert!(is_right, "{} became {}", self.show(value), self.show(simpler));
        true
    }

    pub(crate) fn check_facts(&mut self, value: Value) {
        let (table, function) = (self.table(value), &self.function);
        let seen = table.iter().fold(0, |all, row| all | row) & !TRAP;
        let (bits, range) =
            (known_bits(function, value).unwrap(), known_range(function, value).unwrap());
        let (signs, is_non_zero) =
            (sign_bits(function, value).unwrap(), is_known_non_zero(function, value));
        let width = self.width(value);
        for number in members(seen & !POISON) {
            let number = Int::from_i64(width, number);
            let top = number.to_i64().unwrap() >> (width - signs);
            let holds = [
                bits.contains(&number),
                range.contains(&number),
                top == 0 || top == -1,
                !(is_non_zero && number.is_zero()),
            ];
            assert_eq!(holds, [true; 4], "{} can be {number}", self.show(value));
        }
        assert!(!is_never_poison(function, value) || seen & POISON == 0, "{}", self.show(value));
        let is_fixed =
            table.iter().all(|row| (row & !TRAP).count_ones() <= 1) && seen & POISON == 0;
        assert!(!is_never_undef_or_poison(function, value) || is_fixed, "{}", self.show(value));
    }

    pub(crate) fn show(&self, value: Value) -> String {
        let Some((operation, operands)) = self.recipes.get(&value) else {
            return format!("{:?}", self.function.def(value));
        };
        let operands: Vec<String> = operands.iter().map(|&it| self.show(it)).collect();
        format!("{operation:?}[{}]", operands.join(", "))
    }
}

fn outcomes(constant: &Constant) -> Outcomes {
    match &constant.kind {
        ConstantKind::Poison => POISON,
        ConstantKind::Undef => undef(constant.ty.int_width().unwrap()),
        _ => 1 << constant.as_int().unwrap().to_u64().unwrap(),
    }
}
