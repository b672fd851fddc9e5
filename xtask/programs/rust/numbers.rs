//! Big-integer arithmetic, on sizes from one digit to those that need the recursive algorithms.

use num_bigint::{BigInt, BigUint};

use crate::harness::{Random, report};

pub fn run(random: &mut Random) {
    for digits in [1, 2, 3, 9, 70, 140, 600] {
        println!("numbers of {digits} digits");
        let longer = digits + random.below(digits + 1);
        let (a, b) = (generate(random, longer), generate(random, digits));
        report_arithmetic(&a, &b, random.below(200));
        report_radixes(&a);
    }
    let (base, exponent, modulus) =
        (generate(random, 12), generate(random, 6), generate(random, 10));
    show("odd modpow", base.modpow(&exponent, &modulus));
    show("even modpow", base.modpow(&exponent, &(&modulus + 1_u8)));
    println!("inverse: {:?}", base.modinv(&modulus));
    println!("factorial: {}", (1..100 + random.below(100)).map(BigUint::from).product::<BigUint>());
}

/// An odd number of 32-bit digits. Many are all zeros or all ones, so that carries run far.
fn generate(random: &mut Random, digits: usize) -> BigUint {
    let digits = (0..digits).map(|_| [0, u32::MAX, random.next(), random.next()][random.below(4)]);
    BigUint::new(digits.collect()) | BigUint::from(1_u8)
}

fn report_arithmetic(a: &BigUint, b: &BigUint, shift: usize) {
    show("sum", a + b);
    show("product", a * b);
    show("quotient", a * a / b);
    show("remainder", a * a % b);
    show("shifts", (a << shift) ^ (b >> shift));
    show("roots", a.sqrt() + b.cbrt());
    show("power", b.pow(3));
    let (negative, positive) = (-BigInt::from(a.clone()), BigInt::from(b.clone()));
    show("signed sum", &negative + &positive);
    show("signed bits", (&negative & &positive) - (&negative | &positive) * (&negative >> shift));
}

fn report_radixes(number: &BigUint) {
    for radix in [2, 8, 10, 36] {
        let text = number.to_str_radix(radix);
        report("text", text.bytes().map(usize::from));
        show("parsed", BigUint::parse_bytes(text.as_bytes(), radix).unwrap());
    }
}

fn show(label: &str, number: impl Into<BigInt>) {
    report(label, number.into().to_signed_bytes_le().into_iter().map(usize::from));
}
