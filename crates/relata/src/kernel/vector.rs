//! Arithmetic on slices.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

struct Dot<'a>(&'a [f32], &'a [f32]);

impl SimdOp for Dot<'_> {
    type Output = f32;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> f32 {
        let ops = isa.f32();
        let (mut left, mut right) = (self.0.chunks_exact(4 * ops.len()), self.1.chunks_exact(4 * ops.len()));
        let mut sums = [ops.zero(); 4];
        for (left, right) in (&mut left).zip(&mut right) {
            let (left, right) = (ops.load_many::<4>(left), ops.load_many::<4>(right));
            for lane in 0..4 {
                sums[lane] = ops.mul_add(left[lane], right[lane], sums[lane]);
            }
        }
        let rest: f32 = left.remainder().iter().zip(right.remainder()).map(|(left, right)| left * right).sum();
        ops.sum(ops.add(ops.add(sums[0], sums[1]), ops.add(sums[2], sums[3]))) + rest
    }
}

/// The inner product of two slices of one length.
pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    Dot(left, right).dispatch()
}

/// `target += factor * source`.
pub(crate) fn add_scaled(target: &mut [f32], factor: f32, source: &[f32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}

/// Scales a vector to length 1. A zero vector stays zero.
pub(crate) fn normalize(vector: &mut [f32]) {
    let factor = dot(vector, vector).sqrt().max(1e-12).recip();
    vector.iter_mut().for_each(|value| *value *= factor);
}
