//! Evens out the directions of the pair vectors.
//!
//! Training stretches the directions that tell its own relations apart. A user's relations are new, and
//! lie as much in the others.

use burn::tensor::{Device, Tensor};

use super::network::{WIDTH, unit_rows};
use crate::Result;
use crate::network::{Linear, Loader, Weights};

const NAME: &str = "whitening";

/// `L⁻¹ (x − μ)`, scaled to length 1, where `L Lᵀ` is the background's covariance, shrunk towards a sphere.
pub(crate) struct Whitening(Linear);

impl Whitening {
    pub fn load(weights: &Weights, device: &Device) -> Result<Self> {
        Linear::load(&Loader::new(weights, device, None).at(NAME), WIDTH, WIDTH).map(Self)
    }

    /// `[pairs, WIDTH]` to the same.
    pub fn forward(&self, vectors: Tensor<2>) -> Tensor<2> {
        unit_rows(self.0.forward(vectors))
    }

    /// Fits it to `[pairs, WIDTH]` ordinary pairs, and adds it to a model's weights.
    #[cfg(feature = "train")]
    pub async fn fit(vectors: Tensor<2>, weights: &mut Weights) -> Result<()> {
        use crate::kernel::vector::{add_scaled, dot};
        use crate::tensors::read;

        /// What is added to every variance, as a multiple of their mean.
        const SHRINKAGE: f32 = 4.0;

        let mean = vectors.clone().mean_dim(0);
        let centred = vectors - mean.clone();
        let (mean, scatter) = (read(mean).await?, read(centred.clone().transpose().matmul(centred)).await?);
        let unit = (scatter.iter().step_by(WIDTH + 1).sum::<f32>() / WIDTH as f32).max(1e-12);
        // Cholesky's factor and its inverse, both a row at a time.
        let (mut lower, mut inverse) = (Vec::<Vec<f32>>::new(), Vec::<f32>::new());
        for (index, covariances) in scatter.chunks_exact(WIDTH).enumerate() {
            let (mut row, mut inverse_row) = (Vec::new(), vec![0.0; WIDTH]);
            inverse_row[index] = 1.0;
            for (column, earlier) in lower.iter().enumerate() {
                row.push((covariances[column] / unit - dot(&row, &earlier[..column])) / earlier[column]);
                add_scaled(&mut inverse_row, -row[column], &inverse[column * WIDTH..]);
            }
            row.push((covariances[index] / unit + SHRINKAGE - dot(&row, &row)).sqrt());
            inverse.extend(inverse_row.iter().map(|value| value / row[index]));
            lower.push(row);
        }
        // Cosines are the same after any rotation. A Hadamard transform spreads the large diagonal, which int8 needs.
        for half in (0..WIDTH.ilog2()).map(|level| WIDTH << level) {
            for (upper, lower) in inverse.chunks_exact_mut(2 * half).map(|both| both.split_at_mut(half)) {
                upper
                    .iter_mut()
                    .zip(lower)
                    .for_each(|(upper, lower)| (*upper, *lower) = (*upper + *lower, *upper - *lower));
            }
        }
        let name = format!("{NAME}.weight");
        weights.insert_int8(&name, WIDTH, &inverse);
        let stored = weights.table(&name, &[WIDTH, WIDTH])?.floats();
        let bias: Vec<f32> = stored.chunks_exact(WIDTH).map(|row| -dot(row, &mean)).collect();
        weights.insert(&format!("{NAME}.bias"), &[WIDTH], &bias);
        Ok(())
    }
}
