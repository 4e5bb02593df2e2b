//! The exact GELU, x Φ(x), in SIMD.

use burn::tensor::{Tensor, activation};
use rten_simd::SimdUnaryOp;
use rten_vecmath::ExtendInit;

use super::Kernel;

#[derive(Clone, Debug)]
pub(crate) struct Gelu;

impl Gelu {
    pub fn in_place(values: &mut [f32]) {
        rten_vecmath::Gelu {}.map_mut(values);
    }
}

impl Kernel<1> for Gelu {
    fn plain(&self, [input]: [Tensor<2>; 1]) -> Tensor<2> {
        activation::gelu(input)
    }

    fn forward(&self, [input]: [&[f32]; 1], _: usize) -> Vec<f32> {
        mapped(&rten_vecmath::Gelu {}, input)
    }

    #[cfg(feature = "train")]
    fn backward(&self, [input]: [&[f32]; 1], _: usize, gradient: &[f32]) -> [Vec<f32>; 1] {
        let mut slopes = mapped(&Slope, input);
        slopes.iter_mut().zip(gradient).for_each(|(slope, gradient)| *slope *= gradient);
        [slopes]
    }
}

fn mapped(function: &impl SimdUnaryOp<f32>, input: &[f32]) -> Vec<f32> {
    let mut output = Vec::with_capacity(input.len());
    output.extend_init(|spare| function.map(input, &mut spare[..input.len()]));
    output
}

/// The derivative, Φ(x) + x φ(x).
#[cfg(feature = "train")]
struct Slope;

#[cfg(feature = "train")]
impl SimdUnaryOp<f32> for Slope {
    #[inline(always)]
    fn eval<I: rten_simd::Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

        use rten_simd::ops::{BitOps, NumOps};

        let ops = isa.f32();
        let half = ops.splat(0.5);
        let erf = rten_vecmath::Erf::apply(isa, ops.mul(x, ops.splat(FRAC_1_SQRT_2)));
        let bell = rten_vecmath::Exp::apply(isa, ops.mul(ops.mul(x, x), ops.splat(-0.5)));
        let density = ops.mul(bell, ops.splat(0.5 * FRAC_1_SQRT_2 * FRAC_2_SQRT_PI));
        ops.mul_add(x, density, ops.mul_add(erf, half, half))
    }
}
