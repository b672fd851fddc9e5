//! The arguments of the function that was asked for.

use gyre_ir::{Attribute, Function, Value};

use crate::world::{Constraints, Exposure, World, derive_key};
use crate::{Argument, Datum, Unsupported};

/// The values of the world's arguments. The first function to ask decides what is invented.
pub(crate) fn arguments(function: &Function, world: &World) -> Result<Vec<Datum>, Unsupported> {
    let (module, given) = (function.module(), &world.input.arguments);
    assert_eq!(given.len(), function.arguments().len(), "each parameter needs an argument");
    let argument = |(position, value): (usize, Value)| {
        let attributes = function.argument_attributes(position);
        if let Argument::Given(datum) = &given[position] {
            return Ok(datum.clone());
        }
        let mut constraints = Constraints::of(&[attributes]);
        let pointee = attributes.pointee.and_then(|ty| module.layout()?.alloc_size(ty));
        constraints.size = constraints.size.max(pointee.unwrap_or(0));
        let is_discarded =
            attributes.has(Attribute::ByVal) || attributes.has(Attribute::DeadOnReturn);
        constraints.is_unique |= is_discarded;
        let exposure = if is_discarded { Exposure::Hidden } else { Exposure::Caller };
        world.invent(
            module,
            function.ty(value),
            derive_key(position as u64, "argument"),
            &constraints,
            exposure,
        )
    };
    function.arguments().enumerate().map(argument).collect()
}
