//! Each fused kernel beside its definition in plain Burn, on seeded input.

use burn::tensor::{Device, Tensor};
use futures_lite::future::block_on;
use rand::RngExt;

use super::int8::{Input, LARGEST, Layer, Packed, kernels};
use super::{AddNorm, Attention, Gelu, Kernel, MeanPool};
use crate::random::{self, Rng};
use crate::tensors::{end_to_end, matrix, read};

fn uniform(count: usize, rng: &mut Rng) -> Vec<f32> {
    (0..count).map(|_| rng.random_range(-3.0..3.0)).collect()
}

fn floats(tensor: Tensor<2>) -> Vec<f32> {
    block_on(read(tensor)).unwrap()
}

fn assert_close(actual: &[f32], expected: &[f32], share: f32) {
    assert_eq!(actual.len(), expected.len());
    let tolerance = share * expected.iter().fold(1.0, |most, value| value.abs().max(most));
    for (at, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((actual - expected).abs() <= tolerance, "value {at} is {actual}, and should be {expected}");
    }
}

/// Compares the result and the gradient of every input.
fn check<const N: usize>(kernel: impl Kernel<N>, rows: [usize; N], width: usize) {
    let device = Device::flex().autodiff();
    let outcome = |fused: bool| {
        let rng = &mut random::stream(7, 0);
        let inputs = rows.map(|rows| matrix(uniform(rows * width, rng), width, &device).require_grad());
        let output = if fused { kernel.clone().run(inputs.clone()) } else { kernel.plain(inputs.clone()) };
        let gradients =
            (output.clone() * matrix(uniform(output.dims()[0] * width, rng), width, &device)).sum().backward();
        (floats(output), inputs.map(|input| floats(input.grad(&gradients).unwrap())))
    };
    let (fused, plain) = (outcome(true), outcome(false));
    assert_close(&fused.0, &plain.0, 1e-5);
    fused.1.iter().zip(&plain.1).for_each(|(fused, plain)| assert_close(fused, plain, 1e-4));
}

#[test]
fn gelu_matches_burn() {
    check(Gelu, [7], 37);
}

#[test]
fn add_norm_matches_burn() {
    check(AddNorm { epsilon: 1e-12 }, [5, 5, 1, 1], 43);
}

#[test]
fn mean_pool_matches_burn() {
    check(MeanPool(vec![0..3, 2..2, 1..9, 8..9]), [9], 21);
}

#[test]
fn attention_matches_burn() {
    for (queries, keys, heads, width) in [([3, 17, 1], [3, 17, 1], 3, 96), ([2, 0, 41], [35, 4, 9], 4, 20)] {
        let rows = [queries, keys, keys].map(|lengths| lengths.iter().sum());
        check(Attention { heads, queries: end_to_end(queries), keys: end_to_end(keys) }, rows, width);
    }
}

/// The last two cases give every product one sign and its greatest size, which is what would overflow.
#[test]
fn every_int8_kernel_matches_burn() {
    let (rng, device) = (&mut random::stream(7, 1), Device::flex());
    for (rows, inputs, outputs, extreme) in
        [(1, 384, 48, 0), (13, 45, 129, 0), (7, 1536, 16, 0), (6, 64, 16, 1), (5, 96, 3, -1)]
    {
        let draw = |_| if extreme == 0 { rng.random_range(-LARGEST..=LARGEST) as i8 } else { LARGEST as i8 };
        let weights: Vec<i8> = (0..inputs * outputs).map(draw).collect();
        let (scales, bias) = (uniform(outputs, rng), uniform(outputs, rng));
        let input = if extreme == 0 { uniform(rows * inputs, rng) } else { vec![extreme as f32; rows * inputs] };
        let as_floats = matrix(weights.iter().map(|&weight| weight.into()).collect(), inputs, &device);
        let columns: Vec<f32> =
            (0..inputs).map(|_| if extreme == 0 { rng.random_range(0.5..2.0) } else { 1.0 }).collect();
        let product = (matrix(input.clone(), inputs, &device) * matrix(columns.clone(), inputs, &device))
            .matmul(as_floats.transpose());
        let expected =
            floats(product * matrix(scales.clone(), outputs, &device) + matrix(bias.clone(), outputs, &device));
        for pack in kernels() {
            let packed = pack(Layer { weights: &weights, scales: &scales, bias: &bias });
            let together = packed.multiply(Input { values: &input, columns: &columns });
            assert_close(&together, &expected, 0.02);
            let alone = packed.multiply(Input { values: &input[..inputs], columns: &columns });
            assert_eq!(alone, together[..outputs], "a row alone gives the same bits");
        }
    }
}

#[test]
fn a_spike_does_not_round_the_rest_of_its_row_away() {
    // The one output ignores the first input, and adds up the others.
    let weights: Vec<i8> = (0..64).map(|input| i8::from(input > 0)).collect();
    let packed = Packed::new(Layer { weights: &weights, scales: &[1.0], bias: &[2.0] }, vec![1.0; 64]);
    let rows = [0.1, 500.0].into_iter().flat_map(|first| [first].into_iter().chain([0.1; 63]));
    let input = matrix(rows.collect(), 64, &Device::flex());
    assert_close(&floats(packed.forward_spiky(input.clone())), &[8.3, 8.3], 0.01);
    assert_close(&floats(packed.forward_spiky(input.narrow(0, 0, 1))), &[8.3], 0.01);
}
