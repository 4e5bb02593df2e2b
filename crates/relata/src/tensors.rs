//! Moves plain vectors to a device and back.

use std::ops::Range;

use burn::tensor::{Device, Int, Tensor, TensorData};

use crate::{Error, Result};

/// A row-major matrix that is `width` wide.
pub(crate) fn matrix(values: Vec<f32>, width: usize, device: &Device) -> Tensor<2> {
    let rows = values.len() / width;
    Tensor::from_data(TensorData::new(values, [rows, width]), device)
}

pub(crate) fn indices(values: impl IntoIterator<Item = usize>, device: &Device) -> Tensor<1, Int> {
    let values: Vec<i32> = values.into_iter().map(|value| value as i32).collect();
    let length = values.len();
    Tensor::from_data(TensorData::new(values, [length]), device)
}

/// The rows that pieces of these lengths take when they lie end to end.
pub(crate) fn end_to_end(lengths: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    let mut end = 0;
    let place = |length| {
        end += length;
        end - length..end
    };
    lengths.into_iter().map(place).collect()
}

/// Waits for a tensor's values. WebGPU cannot block, so this is the one way to read them.
pub(crate) async fn read<const D: usize>(tensor: Tensor<D>) -> Result<Vec<f32>> {
    let data = tensor.into_data_async().await.map_err(|error| Error::Device { reason: error.to_string() })?;
    Ok(data.try_into_vec().expect("every float tensor is f32"))
}
